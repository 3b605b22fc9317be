def solve(xs):
    if len(xs) < 2:
        return xs
    pivot = xs[0]
    below = [x for x in xs[1:] if x < pivot]
    above = [x for x in xs[1:] if x > pivot]
    return solve(below) + [pivot] + solve(above)
