import math


def solve(speed, angle):
    up = speed * math.sin(angle)
    along = speed * math.cos(angle)
    return along * 2 * up / 9.81
