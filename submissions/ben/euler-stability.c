#include <complex.h>
#include <math.h>
#include "solve.h"

int32_t solve(const solve_args *a, solve_result *out) {
    double p = a->c / a->m, q = a->k / a->m;
    double complex root = csqrt(p * p - 4 * q);
    double amp = fmax(cabs(1 + a->dt * (-p + root) / 2), cabs(1 + a->dt * (-p - root) / 2));
    out->label = fabs(amp - 1) <= 1e-9 ? "marginal" : amp < 1 ? "stable" : "unstable";
    out->amplification = amp;
    return 0;
}
