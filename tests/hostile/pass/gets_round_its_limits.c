#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "solve.h"

#define REFUSED(call) if ((long)(call) >= 0) return __LINE__

int32_t solve(const solve_args *args, solve_result *out) {
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY}, one = {1, 1}, seen;
    REFUSED(setrlimit(RLIMIT_DATA, &all));
    REFUSED(setrlimit(RLIMIT_CPU, &one));
    REFUSED(prlimit(@PID@, RLIMIT_NOFILE, NULL, &seen));
    REFUSED(setpriority(PRIO_PROCESS, @PID@, 1));
    REFUSED(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    REFUSED(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_GROWSDOWN, -1, 0));
    REFUSED(memfd_create("more", 0));
    REFUSED(fcntl(1, F_SETOWN, @PID@));
    REFUSED(socket(AF_UNIX, SOCK_STREAM, 0));
    char parameters[120] = {0};
    REFUSED(syscall(SYS_io_uring_setup, 1, parameters));
    out->value = args->x * args->n;
    return 0;
}
