#include <signal.h>
#include <unistd.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    kill(getppid(), 0);
    out->value = args->x * args->n;
    return 0;
}
