import math


def acceleration(g: float, length: float, theta: float) -> float:
    return -(g / length) * math.sin(theta)


def solve(
    theta_deg: float, omega: float, g: float, L: float, dt: float, steps: int
) -> tuple[float, float, float]:
    theta = theta_deg * (math.pi / 360.0)
    spin = omega
    for _ in range(steps):
        before = acceleration(g, L, theta)
        theta += spin * dt + 0.5 * before * dt * dt
        after = acceleration(g, L, theta)
        spin += 0.5 * (before + after) * dt
    kinetic = 0.5 * L * L * spin * spin
    potential = g * L * (1.0 - math.cos(theta))
    return math.degrees(theta), spin, kinetic + potential
