from fractions import Fraction


def gauss(a, b):
    rows = [[Fraction(v) for v in [*row, right]] for row, right in zip(a, b)]
    for k in range(len(rows)):
        pivot = rows.pop(next(i for i in range(k, len(rows)) if rows[i][k]))
        pivot = [v / pivot[k] for v in pivot]
        rows = [[p - row[k] * q for p, q in zip(row, pivot)] for row in rows]
        rows.insert(k, pivot)
    return [row[-1] for row in rows]
