#include <unistd.h>
#include "solve.h"

__attribute__((constructor)) static void early(void) { if (fork() == 0) _exit(0); }

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n;
    return 0;
}
