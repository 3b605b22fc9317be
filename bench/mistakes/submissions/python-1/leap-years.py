def is_leap(y):
    return y % 4 == 0 and y % 100 != 0


def solve(year):
    return sum(is_leap(y) for y in range(1, year + 1))
