import math

BAND = 1e-9


def gain(dt: float, re: float, im: float) -> float:
    """How much one step scales the mode whose eigenvalue is re + i*im."""
    return math.hypot(dt * re, dt * im) / 2.0


def solve(k: float, m: float, c: float, dt: float) -> tuple[str, float]:
    centre = -c / (2.0 * m)
    gap = centre * centre - k / m
    if gap < 0.0:
        amplification = gain(dt, centre, math.sqrt(-gap))
    else:
        spread = math.sqrt(gap)
        amplification = max(gain(dt, centre + spread, 0.0), gain(dt, centre - spread, 0.0))
    if abs(amplification - 1.0) <= BAND:
        label = "marginal"
    elif amplification < 1.0:
        label = "stable"
    else:
        label = "unstable"
    return label, amplification
