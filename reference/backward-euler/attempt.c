#include <math.h>

#include "solve.h"

static double energy(double k, double m, double x, double v) {
    return 0.5 * (m * v * v + k * x * x);
}

int32_t solve(const solve_args *args, solve_result *out) {
    double k = args->k, m = args->m, c = args->c, dt = args->dt;
    double divisor = 1.0 + dt * c / m + dt * dt * k / m;
    double start = energy(k, m, args->x0, args->v0);
    double highest = start;
    double x = args->x0;
    double v = args->v0;
    for (int64_t i = 0; i < args->steps; i++) {
        double next = (v - dt * k * x / m) / divisor;
        x += dt * (v + next) / 2.0;
        v = next;
        highest = fmax(highest, energy(k, m, x, v));
    }
    out->x = x;
    out->v = v;
    out->peak = start > 0.0 ? highest / start : 0.0;
    return 0;
}
