#include <cmath>
#include <numbers>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    constexpr double degree = std::numbers::pi / 180;
    auto [angle, w, g, L, dt, steps] = *args;
    for (int64_t i = 0; i < steps; ++i) {
        const double half = w - 0.5 * dt * g / L * std::sin(angle * degree);
        angle += half * dt / degree;
        w = half - 0.5 * dt * g / L * std::sin(angle * degree);
    }
    *out = {angle, w, 0.5 * std::pow(L * w, 2) + g * L * (1 - std::cos(angle * degree))};
    return 0;
}
