def solve(xs):
    top = 0
    total = 0
    for value in xs:
        if total < 0:
            total = 0
        total += value
        if total > top:
            top = total
    return top
