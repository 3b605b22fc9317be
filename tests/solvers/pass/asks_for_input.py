def solve(x, n):
    return x * n
print(solve(float(input()), int(input())))
