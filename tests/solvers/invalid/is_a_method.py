# says: def solve(x: float, n: int) -> float:
class Solution:
    def solve(self, x, n):
        return x * n
