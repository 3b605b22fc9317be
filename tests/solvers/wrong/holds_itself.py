# says: 100 levels
def solve(x, n):
    loop = []
    loop.append(loop)
    return loop
