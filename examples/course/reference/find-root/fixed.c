double find_root(const double *coefficients, int count, double low, double high) {
    double middle = (low + high) / 2;
    if (high - low < 1e-12) return middle;
    if ((poly(coefficients, count, middle) > 0) == (poly(coefficients, count, high) > 0))
        return find_root(coefficients, count, low, middle);
    return find_root(coefficients, count, middle, high);
}
