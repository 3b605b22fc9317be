from given import poly


def accepts(args, actual, expected):
    coefficients, low, high = args
    if not low <= actual <= high:
        return f"{actual} is not between low and high"
    value = poly(coefficients, actual)
    return abs(value) <= 1e-8 or f"the polynomial is {value:.3g} there, not 0"
