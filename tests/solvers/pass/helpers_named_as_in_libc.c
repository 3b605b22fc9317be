#include <math.h>
#include "solve.h"

__attribute__((noinline)) double step(double x, double n) { return x * n; }
__attribute__((noinline)) double advance(int64_t n) { return n; }

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = step(args->x, advance(args->n)) * (M_PI / M_PI);
    return 0;
}
