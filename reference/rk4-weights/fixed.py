import math


def blend(a: float, b: float, c: float, d: float) -> float:
    return (a + 2.0 * b + 2.0 * c + d) / 6.0


def solve(
    x0: float, v0: float, k: float, c: float, drive: float, w: float, dt: float, steps: int
) -> tuple[float, float]:
    def acceleration(t: float, x: float, v: float) -> float:
        return drive * math.cos(w * t) - k * x - c * v

    half = dt / 2.0
    x = x0
    v = v0
    for i in range(steps):
        t = i * dt
        a1 = acceleration(t, x, v)
        v2 = v + half * a1
        a2 = acceleration(t + half, x + half * v, v2)
        v3 = v + half * a2
        a3 = acceleration(t + half, x + half * v2, v3)
        v4 = v + dt * a3
        a4 = acceleration(t + dt, x + dt * v3, v4)
        x += dt * blend(v, v2, v3, v4)
        v += dt * blend(a1, a2, a3, a4)
    return x, v
