# says: not of type f64
def solve(x, n):
    return str(x * n)
