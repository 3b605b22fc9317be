#include <math.h>

double one_minus_cos(double x) { return 1 - cos(x); }
