from bisect import bisect_left


def search(xs, target):
    i = bisect_left(xs, target)
    return i if i < len(xs) and xs[i] == target else -1
