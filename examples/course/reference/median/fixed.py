def median(xs):
    if not xs:
        raise ValueError("there is no median of nothing")
    xs = sorted(xs)
    return (xs[len(xs) // 2] + xs[(len(xs) - 1) // 2]) / 2
