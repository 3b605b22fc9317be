/* Works in millimetres, and catches up with a running clock. */
#include <stdlib.h>

#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    int64_t clock = 0, n = 0, tick = args->tick_ms;
    double millimetres = 0, v = args->v0;
    double *drawn = malloc((args->frames_ms.len + 1) * sizeof *drawn);
    for (size_t i = 0; i < args->frames_ms.len; i++) {
        clock += args->frames_ms.items[i] > 100 ? 100 : args->frames_ms.items[i];
        while (n < clock / tick) {
            n++;
            v = args->v0 + args->a * 1e-3 * (n * tick);
            millimetres += v * tick;
        }
        drawn[i] = (millimetres + (clock % tick) * v) * 1e-3;
    }
    out->drawn.items = drawn;
    out->drawn.len = args->frames_ms.len;
    out->ticks = n;
    return 0;
}
