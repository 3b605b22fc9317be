/* Tracks the distance fallen in a step, and bounces with an impulse. */
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    double depth = -args->y0, fall = -args->v0 * args->dt;
    double pull = args->dt * args->dt * args->g;
    out->bounces = 0;
    for (int64_t n = args->steps; n > 0; n--) {
        depth = depth + fall + pull;
        fall += pull;
        if (fall > 0 && depth > 0) {
            fall -= (1 + args->e) * fall;
            out->bounces++;
        }
    }
    out->y = -depth;
    out->v = -fall / args->dt;
    return 0;
}
