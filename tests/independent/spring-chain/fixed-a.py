"""Momenta, and the tension in each spring."""


def solve(
    nodes: list[tuple[float, float, float]], k: float, dt: float, steps: int
) -> list[tuple[float, float]]:
    masses = [m for m, _, _ in nodes]
    xs = [x for _, x, _ in nodes]
    momenta = [m * v for m, _, v in nodes]
    for _ in range(steps):
        tensions = [k * (b - a) for a, b in zip([0.0, *xs], [*xs, 0.0])]
        momenta = [p + (b - a) * dt for p, a, b in zip(momenta, tensions, tensions[1:])]
        xs = [x + p * (dt / m) for x, p, m in zip(xs, momenta, masses)]
    return [(x, p / m) for x, p, m in zip(xs, momenta, masses)]
