typedef struct { double x; long n; } solve_args;
typedef struct { double value; } solve_result;

int solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n;
    return 0;
}
