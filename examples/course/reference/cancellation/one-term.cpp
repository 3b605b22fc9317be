#include <cmath>

double one_minus_cos(double x) { return std::abs(x) < 0.1 ? x * x / 2 : 1 - std::cos(x); }
