#include <cmath>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    auto [x, v, k, m, c, dt, steps] = *args;
    const long n = std::fmax(1, std::ceil(dt * 20));
    const double h = dt / n;
    for (long i = 0; i < n * steps; ++i) {
        v = v * (1 - h * c / m) - h * k / m * x;
        x += h * v;
    }
    *out = {x, v};
    return 0;
}
