from math import ceil


def solve(x0, v0, k, m, c, dt, steps):
    n = ceil(dt / 0.05 - 1e-12) or 1
    x, momentum = x0, m * v0
    for _ in range(n * steps):
        momentum -= (k * x + c * momentum / m) * dt / n
        x += momentum / m * dt / n
    return [round(x, 6), round(momentum / m, 6)]
