#include <math.h>
#include "solve.h"

int32_t solve(const solve_args *a, solve_result *out) {
    double n = fmax(1, ceil(a->dt / 0.05)), h = a->dt / n;
    double x = a->x0, v = a->v0;
    int64_t frame = 0;
    do {
        for (int i = 0; i < n; i++) {
            v += h * (-a->k * x - a->c * v) / a->m;
            x += h * v;
        }
    } while (++frame != a->steps);
    out->x = x;
    out->v = v;
    return 0;
}
