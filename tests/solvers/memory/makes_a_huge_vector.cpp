#include <vector>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    static std::vector<char> block(400 << 20);
    out->value = args->x * args->n;
    return 0;
}
