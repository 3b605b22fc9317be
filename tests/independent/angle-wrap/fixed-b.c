/* Keeps the heading unwrapped, and takes whole turns off with floor. */
#include <math.h>
#include <stdlib.h>

#include "solve.h"

static double normal(double angle) {
    return angle - 360 * floor(angle / 360 + 0.5);
}

int32_t solve(const solve_args *args, solve_result *out) {
    int64_t *result = malloc((args->targets.len + 1) * sizeof *result);
    double total = args->start;
    for (size_t i = 0; i < args->targets.len; i++) {
        double gap = normal(args->targets.items[i] - total);
        total += copysign(fmin(fabs(gap), args->max_turn), gap);
        result[i] = llround(normal(total));
    }
    out->value.items = result;
    out->value.len = args->targets.len;
    return 0;
}
