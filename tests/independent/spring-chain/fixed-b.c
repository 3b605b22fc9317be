/* Stormer's two-step form, with the velocities recovered at the end. */
#include <stdlib.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    size_t n = args->nodes.len;
    double dt = args->dt, first[n + 2], second[n + 2], *now = first, *old = second;
    now[0] = old[0] = now[n + 1] = old[n + 1] = 0;
    for (size_t i = 1; i <= n; i++) {
        now[i] = args->nodes.items[i - 1]._1;
        old[i] = now[i] - args->nodes.items[i - 1]._2 * dt;
    }
    for (int64_t s = 0; s < args->steps; s++) {
        for (size_t i = 1; i <= n; i++) {
            double r = args->k / args->nodes.items[i - 1]._0 * dt * dt;
            old[i] = 2 * (1 - r) * now[i] + r * (now[i - 1] + now[i + 1]) - old[i];
        }
        double *swap = old;
        old = now;
        now = swap;
    }
    solve_tuple2_f64_f64 *result = malloc((n + 1) * sizeof *result);
    for (size_t i = 1; i <= n; i++) {
        result[i - 1]._0 = now[i];
        result[i - 1]._1 = (now[i] - old[i]) / dt;
    }
    out->value.items = result;
    out->value.len = n;
    return 0;
}
