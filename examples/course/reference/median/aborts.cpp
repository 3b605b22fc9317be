#include <algorithm>
#include <cassert>
#include <vector>

double median(std::vector<double> xs) {
    assert(!xs.empty());
    std::sort(xs.begin(), xs.end());
    return (xs[xs.size() / 2] + xs[(xs.size() - 1) / 2]) / 2;
}
