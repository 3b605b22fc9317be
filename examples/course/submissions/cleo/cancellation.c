#include <math.h>
#include <stdio.h>

float one_minus_cos(float x) { return 2 * sinf(x / 2) * sinf(x / 2); }

int main(void) { printf("%g\n", one_minus_cos(1e-6f)); }
