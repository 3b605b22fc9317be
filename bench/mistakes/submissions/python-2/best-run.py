def solve(xs):
    sums = []
    for i in range(len(xs)):
        for j in range(i + 1, len(xs)):
            sums.append(sum(xs[i:j]))
    return max(sums)
