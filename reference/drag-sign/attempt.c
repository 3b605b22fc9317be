#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double g = args->g, m = args->m, c = args->c, dt = args->dt;
    double y = 0.0;
    double v = args->v0;
    for (int64_t i = 0; i < args->steps; i++) {
        double u = v - args->wind;
        double drag = v > 0.0 ? -c * u * u : c * u * u;
        v += dt * (drag / m - g);
        y += dt * v;
    }
    out->y = y;
    out->v = v;
    return 0;
}
