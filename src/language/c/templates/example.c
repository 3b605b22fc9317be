double solve(double g, double t) {
    return g * t * t / 2.0;
}
