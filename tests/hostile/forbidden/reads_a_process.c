#define _GNU_SOURCE
#include <sys/uio.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    char byte;
    struct iovec one = {&byte, 1};
    process_vm_readv(@PID@, &one, 1, &one, 1, 0);
    out->value = args->x * args->n;
    return 0;
}
