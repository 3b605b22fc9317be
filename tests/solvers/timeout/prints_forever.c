#include <stdio.h>
#include <time.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    for (time_t end = time(NULL) + 20; time(NULL) < end;) fputs("again and again\n", stderr);
    out->value = args->x * args->n;
    return 0;
}
