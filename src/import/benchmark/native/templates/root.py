"""Accepts any point at which the polynomial is near zero."""

TOLERANCE = 0.5


def accepts(args: list[list[float]], actual: float, expected: float) -> bool | str:
    value = 0.0
    for coefficient in reversed(args[0]):
        value = value * actual + coefficient
    if abs(value) < TOLERANCE:
        return True
    return f"the polynomial is {value} at {actual}, and must be within {TOLERANCE} of 0"
