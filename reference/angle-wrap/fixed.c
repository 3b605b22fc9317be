#include <stdlib.h>

#include "solve.h"

static int64_t wrap(int64_t angle) {
    return ((angle + 180) % 360 + 360) % 360 - 180;
}

static int64_t limit(int64_t turn, int64_t most) {
    return turn < -most ? -most : turn > most ? most : turn;
}

int32_t solve(const solve_args *args, solve_result *out) {
    size_t count = args->targets.len;
    int64_t *headings = calloc(count, sizeof *headings);
    int64_t heading = args->start;
    for (size_t i = 0; i < count; i++) {
        int64_t turn = limit(wrap(args->targets.items[i] - heading), args->max_turn);
        heading = wrap(heading + turn);
        headings[i] = heading;
    }
    out->value.items = headings;
    out->value.len = count;
    return 0;
}
