"""Each flight in closed form, from the last bounce."""


def solve(
    y0: float, v0: float, g: float, e: float, dt: float, steps: int
) -> tuple[float, float, int]:
    y, v = y0, v0
    n = bounces = 0
    for _ in range(steps):
        n += 1
        v = v0 - n * dt * g
        y = y0 + n * dt * (v0 - g * dt * (n + 1) / 2)
        if max(y, v) < 0:
            v = abs(v) * e
            y0, v0, n = y, v, 0
            bounces += 1
    return y, v, bounces
