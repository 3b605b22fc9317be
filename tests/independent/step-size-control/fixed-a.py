"""The error in closed form, so that nothing cancels."""

import math


def solve(
    y0: float, source: float, rate: float, h0: float, tol: float, tries: int
) -> tuple[float, float, float, int]:
    y, h = y0, h0
    accepted = []
    for _ in range(tries):
        f = source - y * rate
        ratio = abs(f) * rate * h**2 / (2 * tol)
        if ratio <= 1:
            y += f * h * (1 - rate * h / 2)
            accepted.append(h)
        factor = sorted([0.2, 0.9 * ratio**-0.5, 2])[1] if ratio else 2
        h = min(0.5, factor * h)
    return math.fsum(accepted), y, h, tries - len(accepted)
