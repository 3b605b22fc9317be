#include "solve.h"

inline double times(double a, double b) { return a * b; }

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = times(args->x, args->n);
    return 0;
}
