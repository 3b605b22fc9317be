class Solution:
    def solve(self, x, n):
        return x * n
