def solve(xs):
    return sum(xs) if xs else None
