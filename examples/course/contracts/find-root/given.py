def poly(coefficients: list[float], x: float) -> float:
    """The polynomial's value at x."""
    value = 0.0
    for coefficient in reversed(coefficients):
        value = value * x + coefficient
    return value
