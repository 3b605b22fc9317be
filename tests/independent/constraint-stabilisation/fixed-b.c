/* Tracks the displacement in a step, and never normalises the rod. */
#include <math.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double x = args->x0, y = args->y0, dx = 0, dy = 0;
    for (int64_t n = args->steps; n > 0; n--) {
        dy -= args->dt * args->dt * args->g;
        double share = (dx * x + dy * y) / (x * x + y * y);
        share += args->beta * (1 - args->length / hypot(x, y));
        dx -= share * x;
        dy -= share * y;
        x += dx;
        y += dy;
    }
    out->x = x;
    out->y = y;
    out->stretch = hypot(x, y) - args->length;
    return 0;
}
