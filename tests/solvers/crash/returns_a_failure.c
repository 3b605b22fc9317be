// says: solve returned 7
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n;
    return 7;
}
