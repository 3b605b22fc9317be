#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double g = args->g, e = args->e, dt = args->dt;
    double y = args->y0;
    double v = args->v0;
    int64_t bounces = 0;
    for (int64_t i = 0; i < args->steps; i++) {
        v -= g * dt;
        y += v * dt;
        if (y < 0.0) {
            v *= -e;
            bounces += 1;
        }
    }
    out->y = y;
    out->v = v;
    out->bounces = bounces;
    return 0;
}
