#include <stdio.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    for (int i = 0; i < 40000; i++) printf("%99d\n", i);
    out->value = args->x * args->n;
    return 0;
}
