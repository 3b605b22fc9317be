double solve(double x, long n) { return x * n; }
