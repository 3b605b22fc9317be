#include "solve.h"

void run_my_tests(void);
int main(void) { run_my_tests(); return 1; }

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n;
    return 0;
}
