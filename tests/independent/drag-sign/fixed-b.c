/* Tracks the momentum, in extended precision. */
#include <math.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    long double m = args->m, momentum = m * args->v0, sum = 0;
    for (int64_t n = args->steps; n > 0; n--) {
        long double air = args->wind - momentum / m;
        momentum += copysignl(air * air * args->c, air) * args->dt - m * args->g * args->dt;
        sum += momentum;
    }
    out->y = sum * args->dt / m;
    out->v = momentum / m;
    return 0;
}
