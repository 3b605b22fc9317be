import math

LONGEST_STEP = 0.5


def resize(h: float, error: float, tol: float) -> float:
    factor = min(max(0.9 * math.sqrt(tol / error), 0.2), 2.0) if error > 0.0 else 2.0
    return min(h * factor, LONGEST_STEP)


def solve(
    y0: float, source: float, rate: float, h0: float, tol: float, tries: int
) -> tuple[float, float, float, int]:
    t = 0.0
    y = y0
    h = h0
    rejected = 0
    for _ in range(tries):
        slope = source - rate * y
        low = y + h * slope
        high = y + h * (slope + source - rate * low) / 2.0
        error = abs(high - low)
        t += h
        h = resize(h, error, tol)
        if error <= tol:
            y = high
        else:
            rejected += 1
    return t, y, h, rejected
