#include <unistd.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    usleep(100000);
    out->value = args->x * args->n;
    return 0;
}
