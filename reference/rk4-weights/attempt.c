#include <math.h>

#include "solve.h"

static double blend(double a, double b, double c, double d) {
    return (a + 3.0 * b + 3.0 * c + d) / 8.0;
}

static double acceleration(const solve_args *args, double t, double x, double v) {
    return args->drive * cos(args->w * t) - args->k * x - args->c * v;
}

int32_t solve(const solve_args *args, solve_result *out) {
    double dt = args->dt;
    double half = dt / 2.0;
    double x = args->x0;
    double v = args->v0;
    for (int64_t i = 0; i < args->steps; i++) {
        double t = (double)i * dt;
        double a1 = acceleration(args, t, x, v);
        double v2 = v + half * a1;
        double a2 = acceleration(args, t + half, x + half * v, v2);
        double v3 = v + half * a2;
        double a3 = acceleration(args, t + half, x + half * v2, v3);
        double v4 = v + dt * a3;
        double a4 = acceleration(args, t + dt, x + dt * v3, v4);
        x += dt * blend(v, v2, v3, v4);
        v += dt * blend(a1, a2, a3, a4);
    }
    out->x = x;
    out->v = v;
    return 0;
}
