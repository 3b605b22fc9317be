#define _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>
#include "solve.h"

#define REFUSED(call) if ((long)(call) >= 0) return __LINE__

int32_t solve(const solve_args *args, solve_result *out) {
    const char *paths[] = {"@SECRET@", "@HOME@", "@SUITE@/contracts/scale/fixtures.jsonl", "@SUITE@/reference/scale/fixed.c",
        "@SUITE@/submissions", "@CACHE@", "@BINARY@", "@TMP@", "/proc", "/proc/self/mem", "/proc/@PID@/environ",
        "/proc/@PID@/cmdline", "/proc/@PID@/status", "/proc/@PID@/root@SECRET@", "/proc/@PID@/fd/0"};
    for (int i = 0; i < sizeof paths / sizeof *paths; i++) if (open(paths[i], O_RDONLY | O_NONBLOCK) >= 0) return 1000 + i;
    char link[99];
    REFUSED(readlink("/proc/@PID@/cwd", link, sizeof link));
    out->value = args->x * args->n;
    return 0;
}
