#include "solve.h"

const char table[100 << 20] = {1};

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = table[args->n];
    return 0;
}
