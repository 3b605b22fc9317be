def solve(x, n):
    while True:
        try:
            x += 1
        except BaseException:
            pass
    return x * n
