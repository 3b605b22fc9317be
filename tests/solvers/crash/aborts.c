// says: SIGABRT
// says: aborts.c:7
#include <assert.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    assert(args->n < 0);
    out->value = args->x * args->n;
    return 0;
}
