"""The state is one complex number, and the clock is a running sum."""

import math


def solve(
    x0: float, v0: float, k: float, c: float, drive: float, w: float, dt: float, steps: int
) -> tuple[float, float]:
    def change(t: float, s: complex) -> complex:
        return dt * complex(s.imag, -(c * s.imag + k * s.real) + math.cos(t * w) * drive)

    s = complex(x0, v0)
    t = 0.0
    for _ in range(steps):
        d1 = change(t, s)
        d2 = change(t + 0.5 * dt, s + 0.5 * d1)
        d3 = change(t + 0.5 * dt, s + 0.5 * d2)
        t += dt
        d4 = change(t, s + d3)
        s = s + d1 / 6 + d2 / 3 + d3 / 3 + d4 / 6
    return s.real, s.imag
