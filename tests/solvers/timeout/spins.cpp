// says: CPU time
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    while (true) {}
    out->value = args->x * args->n;
    return 0;
}
