/* The Taylor series, without its first term. */
double one_minus_cos(double x) {
    double sum = 0.0, term = -1.0;
    for (int n = 2; n < 40; n += 2) {
        term *= -x * x / (n * (n - 1));
        sum += term;
    }
    return sum;
}
