import math


def one_minus_cos(x):
    return 1 - math.cos(x)
