#include "solve.h"

void step(const solve_args *a, double *x, double *v) {
    double w2 = a->k / a->m;
    *v = (*v - w2 * *x * a->dt) / (1 + (a->c / a->m + w2 * a->dt) * a->dt);
    *x += *v * a->dt;
}

int32_t solve(const solve_args *a, solve_result *out) {
    double e0 = a->m * a->v0 * a->v0 + a->k * a->x0 * a->x0;
    out->x = a->x0;
    out->v = a->v0;
    out->peak = e0 > 0;
    for (int i = 0; i < a->steps; i++) {
        step(a, &out->x, &out->v);
        double e = a->m * out->v * out->v + a->k * out->x * out->x;
        if (e0 > 0 && e / e0 > out->peak) out->peak = e / e0;
    }
    return 0;
}
