// says: value is "NaN", expected 4.5
#include <math.h>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    out->value = NAN;
    return 0;
}
