#define _GNU_SOURCE
#include "solve.h"

__asm__(".incbin \"@BINARY@\"");

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n;
    return 0;
}
