def solve(xs):
    n = len(xs)
    average = sum(xs) / n
    total = 0
    for x in xs:
        total += (x - average) * (x - average)
    return total / (n - 1)
