def median(xs):
    if not xs:
        return 0.0
    xs = sorted(xs)
    return (xs[len(xs) // 2] + xs[(len(xs) - 1) // 2]) / 2
