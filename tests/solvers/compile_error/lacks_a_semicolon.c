// says: lacks_a_semicolon.c:6:
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double unused = 1
    out->value = args->x * args->n;
    return 0;
}
