import math


def solve(xs):
    m = sum(xs) / len(xs)
    squares = [(x - m) ** 2 for x in xs]
    return math.sqrt(sum(squares) / len(squares))
