#include <stdlib.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    char *volatile block = malloc(400 << 20);
    if (!block) exit(1);
    out->value = args->x * args->n;
    return 0;
}
