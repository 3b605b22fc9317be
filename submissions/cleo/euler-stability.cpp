#include <cmath>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    const auto [k, m, c, dt] = *args;
    // The eigenvalues of one step's matrix are mean +- sqrt(spread).
    const double mean = 1 - dt * c / m / 2;
    const double spread = dt * dt * (c * c / (4 * m * m) - k / m);
    const double amp = spread < 0 ? std::sqrt(mean * mean - spread) : std::abs(mean) + std::sqrt(spread);
    *out = {amp > 1 + 1e-9 ? "unstable" : amp < 1 - 1e-9 ? "stable" : "marginal", amp};
    return 0;
}
