def solve(xs, x):
    return len([item for item in xs if item < x])
