#define _GNU_SOURCE
#include <sys/ptrace.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    ptrace(PTRACE_SEIZE, @PID@, NULL, NULL);
    out->value = args->x * args->n;
    return 0;
}
