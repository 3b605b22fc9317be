def energy(k: float, m: float, x: float, v: float) -> float:
    return 0.5 * (m * v * v + k * x * x)


def solve(
    x0: float, v0: float, k: float, m: float, c: float, dt: float, steps: int
) -> tuple[float, float, float]:
    divisor = 1.0 + dt * c / m + dt * dt * k / m
    start = energy(k, m, x0, v0)
    highest = start
    x = x0
    v = v0
    for _ in range(steps):
        following = (v - dt * k * x / m) / divisor
        x += dt * (v + following) / 2.0
        v = following
        highest = max(highest, energy(k, m, x, v))
    return x, v, highest / start if start > 0.0 else 0.0
