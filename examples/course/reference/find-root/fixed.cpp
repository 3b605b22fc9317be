#include <utility>
#include <vector>
#include "given.h"

double find_root(const std::vector<double> &c, double below, double above) {
    if (poly(c.data(), c.size(), below) > 0) std::swap(below, above);
    for (int i = 0; i < 80; i++) {
        double middle = (below + above) / 2;
        (poly(c.data(), c.size(), middle) < 0 ? below : above) = middle;
    }
    return above;
}
