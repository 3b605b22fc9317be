#include <math.h>

#include <new>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    static double *kept = new double;
    out->value = *kept = sin(args->x);
    return 0;
}
