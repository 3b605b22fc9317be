#include <math.h>

#include "solve.h"

static const double LONGEST_STEP = 0.5;

static double resize(double h, double error, double tol) {
    double factor = error > 0.0 ? fmin(fmax(0.9 * sqrt(tol / error), 0.2), 2.0) : 2.0;
    return fmin(h * factor, LONGEST_STEP);
}

int32_t solve(const solve_args *args, solve_result *out) {
    double source = args->source, rate = args->rate, tol = args->tol;
    double t = 0.0;
    double y = args->y0;
    double h = args->h0;
    int64_t rejected = 0;
    for (int64_t i = 0; i < args->tries; i++) {
        double slope = source - rate * y;
        double low = y + h * slope;
        double high = y + h * (slope + source - rate * low) / 2.0;
        double error = fabs(high - low);
        if (error <= tol) {
            y = high;
            t += h;
        } else {
            rejected += 1;
        }
        h = resize(h, error, tol);
    }
    out->t = t;
    out->y = y;
    out->h = h;
    out->rejected = rejected;
    return 0;
}
