import math

name = input("Your name: ")


def one_minus_cos(x):
    return 2 * math.sin(0.5 * x) * math.sin(0.5 * x)


def median(xs):
    if len(xs) == 0:
        raise ValueError("empty")
    ordered = sorted(xs)
    middle = len(xs) // 2
    if len(xs) % 2:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2


print(name, median([float(line) for line in open("marks.txt")]))
