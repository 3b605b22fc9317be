def down(n):
    return n and down(n - 1)


def solve(x, n):
    down(15000)
    return x * n
