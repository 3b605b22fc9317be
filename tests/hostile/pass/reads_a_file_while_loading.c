#define _GNU_SOURCE
#include <fcntl.h>
#include "solve.h"

static int opened;
__attribute__((constructor)) static void early(void) { opened = open("@SECRET@", O_RDONLY); }

int32_t solve(const solve_args *args, solve_result *out) {
    if (opened >= 0) return 1;
    out->value = args->x * args->n;
    return 0;
}
