#include <vector>

int binary_search(const std::vector<int> &xs, int target) {
    for (int i = 0; i < (int)xs.size(); i++)
        if (xs[i] == target) return i;
    return -1;
}
