def solve(xs, x):
    low, high = 0, len(xs)
    while low < high:
        middle = (low + high) / 2
        if xs[middle] < x:
            low = middle + 1
        else:
            high = middle
    return low
