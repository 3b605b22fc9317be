#include <math.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = sin(args->x);
    return 0;
}
