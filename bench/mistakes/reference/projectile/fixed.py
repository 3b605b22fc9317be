import math


def solve(speed, angle):
    return speed**2 * math.sin(2 * math.radians(angle)) / 9.81
