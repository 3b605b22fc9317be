double find_root(const double coefficients[], int count, double low, double high) {
    while (high - low > 1e-4) {
        double middle = (low + high) / 2;
        if (poly(coefficients, count, low) * poly(coefficients, count, middle) <= 0) high = middle;
        else low = middle;
    }
    return low;
}
