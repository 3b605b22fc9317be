def solve(
    y0: float, v0: float, g: float, e: float, dt: float, steps: int
) -> tuple[float, float, int]:
    y = y0
    v = v0
    bounces = 0
    for _ in range(steps):
        v -= g * dt
        y += v * dt
        if y < 0.0:
            v = e * abs(v)
            bounces += 1
    return y, v, bounces
