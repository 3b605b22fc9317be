#include "solve.h"

int32_t solve(const solve_args *a, solve_result *out) {
    int n = 1;
    while (a->dt / n > 0.05 + 1e-14) n++;
    double x = a->x0, v = a->v0;
    for (int frame = 0; frame < a->steps; frame++) {
        for (int i = 0; i < n; i++) {
            double force = -a->k * x - a->c * v;
            v += force / a->m * a->dt / n;
            x += v * a->dt / n;
        }
    }
    *out = (solve_result){x, v};
    return 0;
}
