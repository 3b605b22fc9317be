import math


def accepts(args: list[list[float]], actual: float, expected: float) -> bool:
    """Any number will do at which the polynomial is within 1e-4 of zero."""
    try:
        value = sum(factor * math.pow(actual, power) for power, factor in enumerate(args[0]))
    except (TypeError, OverflowError):
        return False
    return abs(value) <= 1e-4
