#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->g * args->t * args->t / 2.0;
    return 0;
}
