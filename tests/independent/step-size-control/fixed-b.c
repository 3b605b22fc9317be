/* Heun's step as the mean of the start and two Euler steps, with limits on the length itself. */
#include <math.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double t = 0, y = args->y0, h = args->h0;
    out->rejected = args->tries;
    for (int64_t n = args->tries; n > 0; n--) {
        double keep = 1 - h * args->rate, gain = h * args->source;
        double once = keep * y + gain, twice = keep * once + gain;
        double mean = 0.5 * y + 0.5 * twice, error = fabs(once - mean);
        if (!(error > args->tol)) {
            t += h;
            y = mean;
            out->rejected--;
        }
        double wanted = error == 0 ? 2 * h : sqrt(0.81 * h * h * args->tol / error);
        h = fmin(fmin(0.5, h + h), fmax(h / 5, wanted));
    }
    out->t = t;
    out->y = y;
    out->h = h;
    return 0;
}
