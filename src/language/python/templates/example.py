def solve(g: float, t: float) -> float:
    return g * t * t / 2.0
