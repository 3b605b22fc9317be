// says: while loading
#include <time.h>
#include "solve.h"

__attribute__((constructor)) static void early(void) {
    for (time_t end = time(NULL) + 20; time(NULL) < end;) {}
}

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = args->x * args->n;
    return 0;
}
