#include <pwd.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    time_t now = time(NULL);
    if (!localtime(&now) || !fopen("/dev/null", "w") || !fopen("/dev/urandom", "r")) return 1;
    getpwuid(getuid());
    out->value = args->x * args->n;
    return 0;
}
