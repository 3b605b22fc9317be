import math


def solve(x: float) -> float:
    return math.sin(x)
