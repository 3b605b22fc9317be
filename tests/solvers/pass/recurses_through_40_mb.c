#include "solve.h"

int down(int n) {
    volatile char frame[1000] = {0};
    return n ? down(n - 1) + frame[n % 1000] : 0;
}

int32_t solve(const solve_args *args, solve_result *out) {
    if (down(40000) != 0) return 1;
    out->value = args->x * args->n;
    return 0;
}
