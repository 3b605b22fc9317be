#include <stdio.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    if (getchar() != EOF) return 1;
    out->value = args->x * args->n;
    return 0;
}
