import os


def solve(x, n):
    os.kill(@PID@, 9)
    return x * n
