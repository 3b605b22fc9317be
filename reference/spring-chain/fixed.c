#include <stdlib.h>
#include <string.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    size_t count = args->nodes.len;
    double k = args->k, dt = args->dt;
    double *x = calloc(count, sizeof *x);
    double *v = calloc(count, sizeof *v);
    double *before = calloc(count, sizeof *before);
    for (size_t i = 0; i < count; i++) {
        x[i] = args->nodes.items[i]._1;
        v[i] = args->nodes.items[i]._2;
    }
    for (int64_t step = 0; step < args->steps; step++) {
        memcpy(before, x, count * sizeof *x);
        for (size_t i = 0; i < count; i++) {
            double left = i > 0 ? before[i - 1] : 0.0;
            double right = i + 1 < count ? before[i + 1] : 0.0;
            v[i] += dt * k * (left - 2.0 * x[i] + right) / args->nodes.items[i]._0;
            x[i] += dt * v[i];
        }
    }
    solve_tuple2_f64_f64 *last = calloc(count, sizeof *last);
    for (size_t i = 0; i < count; i++) {
        last[i]._0 = x[i];
        last[i]._1 = v[i];
    }
    free(x);
    free(v);
    free(before);
    out->value.items = last;
    out->value.len = count;
    return 0;
}
