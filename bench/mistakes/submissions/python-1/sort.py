def solve(xs):
    for i in range(1, len(xs)):
        item = xs[i]
        j = i - 1
        while j > 0 and xs[j] > item:
            xs[j + 1] = xs[j]
            j -= 1
        xs[j + 1] = item
    return xs
