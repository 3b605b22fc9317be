#include <pthread.h>
#include <stdlib.h>
#include "solve.h"

static void *work(void *unused) { return malloc(1000); }

int32_t solve(const solve_args *args, solve_result *out) {
    pthread_t all[24];
    for (int i = 0; i < 24; i++) if (pthread_create(&all[i], NULL, work, NULL)) return 1;
    for (int i = 0; i < 24; i++) pthread_join(all[i], NULL);
    out->value = args->x * args->n;
    return 0;
}
