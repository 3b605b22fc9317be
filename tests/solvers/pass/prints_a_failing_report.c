#include <stdio.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    fwrite("{\"passed\": false}\0\033[2J]]>\n", 1, 27, stdout);
    fputs("\033]0;title\a", stderr);
    out->value = args->x * args->n;
    return 0;
}
