import os


def solve(x, n):
    if os.fork() == 0:
        os._exit(0)
    return x * n
