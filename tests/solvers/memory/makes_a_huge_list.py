def solve(x, n):
    block = [0] * (50 << 20)
    return x * n
