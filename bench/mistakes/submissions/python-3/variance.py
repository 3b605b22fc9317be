def mean(values):
    return sum(values) // len(values)


def solve(xs):
    centre = mean(xs)
    return mean([abs(x - centre) for x in xs])
