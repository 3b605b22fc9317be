import math


def accepts(args: list[float], actual: object, expected: float) -> bool:
    """The height may be the slant height, as expected, or the upright one with the area rounded."""
    edge, height = args
    if isinstance(actual, float) and isinstance(expected, float):
        if abs(actual - expected) <= 1e-6 + 1e-7 * abs(expected):
            return True
    slant = math.sqrt((edge / 2) ** 2 + height**2)
    return actual in (expected, round(edge**2 + 2 * edge * slant))
