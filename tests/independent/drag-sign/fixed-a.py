"""Works in the frame of the air, and sums the velocities at the end."""

import math


def solve(
    v0: float, wind: float, g: float, m: float, c: float, dt: float, steps: int
) -> tuple[float, float]:
    u = v0 - wind
    history = []
    for _ in range(steps):
        u = u * (1 - c * dt / m * abs(u)) - g * dt
        history.append(u)
    return (math.fsum(history) + steps * wind) * dt, u + wind
