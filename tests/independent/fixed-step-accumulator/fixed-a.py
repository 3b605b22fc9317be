"""The closed form of n ticks, in exact fractions."""

from fractions import Fraction
from itertools import accumulate


def solve(frames_ms: list[int], tick_ms: int, v0: float, a: float) -> tuple[list[float], int]:
    h = Fraction(tick_ms, 1000)
    drawn = []
    n = 0
    for total in accumulate(min(100, frame) for frame in frames_ms):
        n, rest = divmod(total, tick_ms)
        gained = n * h * (h * (n + 1) / 2 + Fraction(rest, 1000))
        drawn.append(float(Fraction(v0) * total / 1000 + Fraction(a) * gained))
    return drawn, n
