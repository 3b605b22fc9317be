#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    *out = (solve_result){args->item._0, args->item._1 >= 0, args->extra};
    return 0;
}
