#include "solve.h"

volatile char table[400 << 20];

int32_t solve(const solve_args *args, solve_result *out) {
    for (size_t i = 0; i < sizeof table; i += 4096) table[i] = 1;
    out->value = args->x * args->n;
    return 0;
}
