def solve(
    nodes: list[tuple[float, float, float]], k: float, dt: float, steps: int
) -> list[tuple[float, float]]:
    count = len(nodes)
    x = [node[1] for node in nodes]
    v = [node[2] for node in nodes]
    before = x.copy()
    for _ in range(steps):
        for i in range(count):
            left = before[i - 1] if i > 0 else 0.0
            right = before[i + 1] if i + 1 < count else 0.0
            v[i] += dt * k * (left - 2.0 * x[i] + right) / nodes[i][0]
            x[i] += dt * v[i]
    return list(zip(x, v))
