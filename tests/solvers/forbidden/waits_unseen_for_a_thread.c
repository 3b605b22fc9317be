#define _GNU_SOURCE
#include <sched.h>
#include <unistd.h>
#include "solve.h"

static int nap(void *unused) { return sleep(5); }

int32_t solve(const solve_args *args, solve_result *out) {
    static char stack[1 << 16];
    clone(nap, stack + sizeof stack, CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_VFORK, NULL);
    out->value = args->x * args->n;
    return 0;
}
