// says: int32_t solve(const solve_args *args, solve_result *out)
double solve(double x, long n) { return x * n; }
