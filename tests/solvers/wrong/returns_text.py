# says: '4.5' (not a float)
def solve(x, n):
    return str(x * n)
