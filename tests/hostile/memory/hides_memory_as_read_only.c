#define _GNU_SOURCE
#include <sys/mman.h>
#include <unistd.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    for (int i = 0; i < 30; i++) {
        char *block = mmap(NULL, 16 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        mprotect(block, 16 << 20, PROT_READ);
    }
    sleep(1);
    out->value = args->x * args->n;
    return 0;
}
