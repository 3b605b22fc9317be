def solve(xs):
    positives = [x for x in xs if x > 0]
    if not positives:
        return max(xs)
    return sum(positives)
