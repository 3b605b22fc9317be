import math


def solve(speed, angle):
    theta = math.radians(angle)
    flight = speed * math.sin(theta) / 9.81
    return speed * math.cos(theta) * flight
