// says: calls_what_is_not_there.c:8
// says: helper
#include "solve.h"

void helper(void);

int32_t solve(const solve_args *args, solve_result *out) {
    helper();
    out->value = args->x * args->n;
    return 0;
}
