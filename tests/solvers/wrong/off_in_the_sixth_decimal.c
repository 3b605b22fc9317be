// says: near miss
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n + 1e-6;
    return 0;
}
