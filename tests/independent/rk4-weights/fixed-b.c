/* A loop over the Butcher tableau, in extended precision. */
#include <math.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    const long double node[4] = {0, 0.5L, 0.5L, 1};
    const long double weight[4] = {1.0L / 6, 1.0L / 3, 1.0L / 3, 1.0L / 6};
    long double x = args->x0, v = args->v0, dt = args->dt;
    for (int64_t n = 0; n < args->steps; n++) {
        long double dx = 0, dv = 0, next_x = x, next_v = v;
        for (int j = 0; j < 4; j++) {
            long double px = x + node[j] * dx, pv = v + node[j] * dv;
            long double push = args->drive * cosl((n + node[j]) * dt * args->w);
            dx = pv * dt;
            dv = (push - (args->k * px + args->c * pv)) * dt;
            next_x += weight[j] * dx;
            next_v += weight[j] * dv;
        }
        x = next_x;
        v = next_v;
    }
    out->x = x;
    out->v = v;
    return 0;
}
