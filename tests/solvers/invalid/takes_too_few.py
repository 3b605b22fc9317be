# says: def solve(x: float, n: int) -> float:
def solve(x):
    return x
