import math

LONGEST_SUBSTEP = 0.05


def solve(
    x0: float, v0: float, k: float, m: float, c: float, dt: float, steps: int
) -> tuple[float, float]:
    count = max(math.ceil(dt / LONGEST_SUBSTEP), 1)
    h = dt / count
    x = x0
    v = v0
    for _ in range(steps * count):
        v += h * (-k * x - c * v) / m
        x += h * v
    return x, v
