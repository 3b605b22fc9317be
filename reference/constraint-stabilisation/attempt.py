import math


def solve(
    x0: float, y0: float, length: float, g: float, beta: float, dt: float, steps: int
) -> tuple[float, float, float]:
    x = x0
    y = y0
    vx = 0.0
    vy = 0.0
    for _ in range(steps):
        vy -= g * dt
        distance = math.sqrt(x * x + y * y)
        nx = x / distance
        ny = y / distance
        bias = beta * (distance - length) * 60.0
        impulse = vx * nx + vy * ny + bias
        vx -= impulse * nx
        vy -= impulse * ny
        x += vx * dt
        y += vy * dt
    return x, y, math.sqrt(x * x + y * y) - length
