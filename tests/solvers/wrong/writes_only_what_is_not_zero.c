// says: never written
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    if (args->x * args->n != 0) out->value = args->x * args->n;
    return 0;
}
