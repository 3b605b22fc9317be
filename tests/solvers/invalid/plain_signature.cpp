// says: int32_t solve(const solve_args *args
double solve(double x, long n) { return x * n; }
