#include <stdlib.h>

#include "solve.h"

static const int64_t LONGEST_FRAME_MS = 100;

int32_t solve(const solve_args *args, solve_result *out) {
    size_t count = args->frames_ms.len;
    double *drawn = calloc(count, sizeof *drawn);
    double h = (double)args->tick_ms / 1000.0;
    double x = 0.0;
    double v = args->v0;
    int64_t pending = 0;
    int64_t ticks = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t frame = args->frames_ms.items[i];
        pending += frame < LONGEST_FRAME_MS ? frame : LONGEST_FRAME_MS;
        while (pending >= args->tick_ms) {
            v += h * args->a;
            x += h * v;
            pending -= args->tick_ms;
            ticks += 1;
        }
        drawn[i] = x + v * (double)pending / 1000.0;
    }
    out->drawn.items = drawn;
    out->drawn.len = count;
    out->ticks = ticks;
    return 0;
}
