#define _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>
#include "solve.h"

#define REFUSED(call) if ((long)(call) >= 0) return __LINE__

int32_t solve(const solve_args *args, solve_result *out) {
    if (environ && environ[0]) return 1;
    for (int fd = 5; fd < 1024; fd++) REFUSED(fcntl(fd, F_GETFD));
    out->value = args->x * args->n;
    return 0;
}
