import math


def solve(x, n):
    assert len("a") == 1 and math.sin(0) == 0
    return x * n
