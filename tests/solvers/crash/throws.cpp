// says: no such spring
#include <stdexcept>
#include "solve.h"

int32_t solve(const solve_args *args, solve_result *out) {
    throw std::out_of_range("no such spring");
    out->value = args->x * args->n;
    return 0;
}
