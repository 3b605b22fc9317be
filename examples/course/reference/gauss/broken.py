def gauss(a, b):
    n = len(b)
    for k in range(n):
        for i in range(n):
            if i != k:
                factor = a[i][k] / a[k][k]
                a[i] = [p - factor * q for p, q in zip(a[i], a[k])]
                b[i] -= factor * b[k]
    return [b[k] / a[k][k] for k in range(n)]
