from given import poly


def find_root(coefficients, low, high):
    for _ in range(100):
        middle = (low + high) / 2
        if poly(coefficients, low) * poly(coefficients, middle) <= 0:
            high = middle
        else:
            low = middle
    return low
