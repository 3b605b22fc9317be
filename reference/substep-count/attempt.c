#include <math.h>

#include "solve.h"

static const double LONGEST_SUBSTEP = 0.05;

int32_t solve(const solve_args *args, solve_result *out) {
    double count = fmax(rint(args->dt / LONGEST_SUBSTEP), 1.0);
    double h = args->dt / count;
    double x = args->x0;
    double v = args->v0;
    for (int64_t i = 0; i < args->steps * (int64_t)count; i++) {
        v += h * (-args->k * x - args->c * v) / args->m;
        x += h * v;
    }
    out->x = x;
    out->v = v;
    return 0;
}
