from math import pi, sin

GRAVITY = 9.8


def solve(speed, angle):
    theta = angle * pi / 180
    return speed * speed * sin(2 * theta) / GRAVITY
