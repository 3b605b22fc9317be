#include <math.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double length = args->length, g = args->g, beta = args->beta, dt = args->dt;
    double x = args->x0;
    double y = args->y0;
    double vx = 0.0;
    double vy = 0.0;
    for (int64_t i = 0; i < args->steps; i++) {
        vy -= g * dt;
        double distance = sqrt(x * x + y * y);
        double nx = x / distance;
        double ny = y / distance;
        double bias = beta * (distance - length) / dt;
        double impulse = vx * nx + vy * ny + bias;
        vx -= impulse * nx;
        vy -= impulse * ny;
        x += vx * dt;
        y += vy * dt;
    }
    out->x = x;
    out->y = y;
    out->stretch = sqrt(x * x + y * y) - length;
    return 0;
}
