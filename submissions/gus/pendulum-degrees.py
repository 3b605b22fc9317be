from math import cos, degrees, radians, sin


def solve(theta_deg, omega, g, L, dt, steps):
    theta = radians(theta_deg)
    kick = g * dt / (2 * L)
    for _ in range(steps):
        before, theta = theta, theta + dt * (omega - kick * sin(theta))
        omega -= kick * (sin(before) + sin(theta))
    return degrees(theta), omega, (L * omega) ** 2 / 2 + g * (L - L * cos(theta))
