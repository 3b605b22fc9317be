#include <algorithm>
#include <vector>
using namespace std;

class Solution {
public:
    int search(vector<int> &nums, int target) {
        int last = upper_bound(nums.begin(), nums.end(), target) - nums.begin() - 1;
        return last >= 0 && nums[last] == target ? last : -1;
    }
};
