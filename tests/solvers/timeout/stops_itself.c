// says: asleep
#include <signal.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    raise(SIGSTOP);
    out->value = args->x * args->n;
    return 0;
}
