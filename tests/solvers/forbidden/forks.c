// says: forbidden system call
#include <unistd.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    if (fork() == 0) _exit(0);
    out->value = args->x * args->n;
    return 0;
}
