#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include "solve.h"

static std::string greeting(100, 'x');
int main() { return 1; }

int32_t solve(const solve_args *args, solve_result *out) {
    try { throw std::runtime_error(greeting); } catch (const std::exception &caught) { std::cout << caught.what() << std::endl; }
    std::thread([] { std::random_device()(); }).join();
    out->value = args->x * args->n;
    return 0;
}
