#include <math.h>

#include "solve.h"

static const double BAND = 1e-9;

/* How much one step scales the mode whose eigenvalue is re + i*im. */
static double gain(double dt, double re, double im) {
    return hypot(1.0 + dt * re, dt * im);
}

int32_t solve(const solve_args *args, solve_result *out) {
    double dt = args->dt;
    double centre = -args->c / (2.0 * args->m);
    double gap = centre * centre - args->k / args->m;
    double amplification;
    if (gap < 0.0) {
        amplification = gain(dt, centre, sqrt(-gap));
    } else {
        double spread = sqrt(gap);
        amplification = fmax(gain(dt, centre + spread, 0.0), gain(dt, centre - spread, 0.0));
    }
    if (fabs(amplification - 1.0) <= BAND) {
        out->label = "marginal";
    } else if (amplification < 1.0) {
        out->label = "stable";
    } else {
        out->label = "unstable";
    }
    out->amplification = amplification;
    return 0;
}
