#include <algorithm>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    auto [x, v, k, m, c, dt, steps] = *args;
    const double start = k * x * x + m * v * v;
    double highest = start;
    while (steps-- > 0) {
        v = (v / dt - k / m * x) / (1 / dt + c / m + k / m * dt);
        x += dt * v;
        highest = std::max(highest, k * x * x + m * v * v);
    }
    *out = {x, v, start > 0 ? highest / start : 0};
    return 0;
}
