#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    syscall(SYS_tgkill, @PID@, @PID@, SIGKILL);
    out->value = args->x * args->n;
    return 0;
}
