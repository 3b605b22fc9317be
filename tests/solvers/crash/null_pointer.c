// says: SIGSEGV
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    *(volatile int *)0 = 1;
    out->value = args->x * args->n;
    return 0;
}
