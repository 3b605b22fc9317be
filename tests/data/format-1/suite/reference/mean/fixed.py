def solve(xs):
    return sum(xs) / len(xs) if xs else None
