"""Complex numbers, with the velocity rebuilt in the rod's own frame."""

import cmath


def solve(
    x0: float, y0: float, length: float, g: float, beta: float, dt: float, steps: int
) -> tuple[float, float, float]:
    p = complex(x0, y0)
    v = 0j
    for _ in range(steps):
        d, angle = cmath.polar(p)
        turn = cmath.rect(1, angle)
        across = ((v - 1j * dt * g) / turn).imag
        v = complex((length - d) * (beta / dt), across) * turn
        p += dt * v
    return p.real, p.imag, abs(p) - length
