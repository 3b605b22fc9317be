// says: stack overflow
#include "solve.h"

int down(int n) {
    volatile char frame[1000] = {0};
    return down(n + 1) + frame[n % 1000];
}

int32_t solve(const solve_args *args, solve_result *out) {
    down(0);
    out->value = args->x * args->n;
    return 0;
}
