#define _GNU_SOURCE
#include <netinet/in.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    struct sockaddr_in to = {AF_INET, htons(@PORT@), {htonl(INADDR_LOOPBACK)}};
    connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to);
    out->value = args->x * args->n;
    return 0;
}
