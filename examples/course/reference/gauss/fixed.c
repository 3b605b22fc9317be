#include <math.h>
#include <stdlib.h>
#include "solve.h"

/* C has no natural way to return a list, so this is written against the C ABI. */
int32_t solve(const solve_args *args, solve_result *out) {
    size_t n = args->b.len;
    double m[n][n + 1];
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) m[i][j] = args->a.items[i].items[j];
        m[i][n] = args->b.items[i];
    }
    for (size_t k = 0; k < n; k++) {
        size_t pivot = k;
        for (size_t i = k; i < n; i++)
            if (fabs(m[i][k]) > fabs(m[pivot][k])) pivot = i;
        for (size_t j = 0; j <= n; j++) {
            double kept = m[k][j];
            m[k][j] = m[pivot][j];
            m[pivot][j] = kept;
        }
        for (size_t i = 0; i < n; i++) {
            double factor = i == k ? 0.0 : m[i][k] / m[k][k];
            for (size_t j = 0; j <= n; j++) m[i][j] -= factor * m[k][j];
        }
    }
    out->value.len = n;
    out->value.items = malloc(n * sizeof(double));
    for (size_t k = 0; k < n; k++) out->value.items[k] = m[k][n] / m[k][k];
    return 0;
}
