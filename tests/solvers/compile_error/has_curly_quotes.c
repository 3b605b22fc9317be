// says: line 6 has “ (U+201C), a curly quote
#include <stdio.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    puts(“hello”);
    out->value = args->x * args->n;
    return 0;
}
