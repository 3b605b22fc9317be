def find_root(coefficients, low, high):
    for _ in range(100):
        middle = (low + high) / 2
        if poly(coefficients, middle) < 0:
            low = middle
        else:
            high = middle
    return low
