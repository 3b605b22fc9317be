#include <math.h>

#include "solve.h"

static double acceleration(double g, double length, double theta) {
    return -(g / length) * sin(theta);
}

int32_t solve(const solve_args *args, solve_result *out) {
    double g = args->g, length = args->L, dt = args->dt;
    double theta = args->theta_deg * (M_PI / 360.0);
    double spin = args->omega;
    for (int64_t i = 0; i < args->steps; i++) {
        double before = acceleration(g, length, theta);
        theta += spin * dt + 0.5 * before * dt * dt;
        double after = acceleration(g, length, theta);
        spin += 0.5 * (before + after) * dt;
    }
    double kinetic = 0.5 * length * length * spin * spin;
    double potential = g * length * (1.0 - cos(theta));
    out->angle_deg = theta * (180.0 / M_PI);
    out->omega = spin;
    out->energy = kinetic + potential;
    return 0;
}
