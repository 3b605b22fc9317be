def solve(
    v0: float, wind: float, g: float, m: float, c: float, dt: float, steps: int
) -> tuple[float, float]:
    y = 0.0
    v = v0
    for _ in range(steps):
        u = v - wind
        drag = -c * u * u if v > 0.0 else c * u * u
        v += dt * (drag / m - g)
        y += dt * v
    return y, v
