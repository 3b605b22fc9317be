#include <stdlib.h>
#include "solve.h"

static int order(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* C reports an error through the status of the C ABI. */
int32_t solve(const solve_args *args, solve_result *out) {
    size_t n = args->xs.len;
    if (n == 0) return 1;
    qsort(args->xs.items, n, sizeof(double), order);
    out->value = (args->xs.items[n / 2] + args->xs.items[(n - 1) / 2]) / 2;
    return 0;
}
