#include <algorithm>
#include <stdexcept>
#include <vector>

double median(std::vector<double> xs) {
    if (xs.empty()) throw std::invalid_argument("the list is empty");
    std::sort(xs.begin(), xs.end());
    return (xs[xs.size() / 2] + xs[(xs.size() - 1) / 2]) / 2;
}
