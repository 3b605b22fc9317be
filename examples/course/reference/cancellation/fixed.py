import math


def one_minus_cos(x):
    return 2 * math.sin(x / 2) ** 2
