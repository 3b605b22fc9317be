#ifndef GIVEN_H
#define GIVEN_H

/* The polynomial's value at x. */
static inline double poly(const double *coefficients, int count, double x) {
    double value = 0.0;
    for (int i = count - 1; i >= 0; i--) value = value * x + coefficients[i];
    return value;
}

#endif
