import cmath


def solve(k, m, c, dt):
    root = cmath.sqrt(c * c - 4 * m * k)
    amp = max(abs(1 + dt * (sign * root - c) / (2 * m)) for sign in (1, -1))
    if abs(amp - 1) <= 1e-9:
        return "marginal", amp
    return "stable" if amp < 1 else "unstable", amp
