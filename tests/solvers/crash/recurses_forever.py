# says: RecursionError
def solve(x, n):
    return solve(x, n)
