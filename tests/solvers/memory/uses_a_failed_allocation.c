// says: 128 MB
#include <stdlib.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    volatile char *block = malloc(400 << 20);
    block[0] = 1;
    out->value = args->x * args->n;
    return 0;
}
