import statistics


def median(xs):
    print(statistics.median(xs))
