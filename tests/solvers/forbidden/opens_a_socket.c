#include <sys/socket.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    socket(AF_INET, SOCK_DGRAM, 0);
    out->value = args->x * args->n;
    return 0;
}
