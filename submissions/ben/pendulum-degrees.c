#include <math.h>
#include "solve.h"

int32_t solve(const solve_args *a, solve_result *out) {
    double theta = a->theta_deg / 180 * M_PI, w = a->omega;
    double acc = -a->g * sin(theta) / a->L;
    for (int i = 0; i < a->steps; i++) {
        theta += a->dt * (w + acc * a->dt / 2);
        double next = -a->g * sin(theta) / a->L;
        w += (acc + next) * a->dt / 2;
        acc = next;
    }
    out->angle_deg = theta / M_PI * 180;
    out->omega = w;
    out->energy = a->L * (a->L * w * w / 2 + a->g - a->g * cos(theta));
    return 0;
}
