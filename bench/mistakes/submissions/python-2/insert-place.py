def solve(xs, x):
    for place, item in enumerate(xs):
        if x <= item:
            return place
