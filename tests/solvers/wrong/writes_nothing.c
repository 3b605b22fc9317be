// says: never written
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    return 0;
}
