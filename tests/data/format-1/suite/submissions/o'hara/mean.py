def solve(xs):
    return abs(sum(xs)) / len(xs) if xs else None
