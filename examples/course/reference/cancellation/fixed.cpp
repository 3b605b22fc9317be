#include <cmath>

long double one_minus_cos(long double x) { return std::sin(x) * std::tan(x / 2); }
