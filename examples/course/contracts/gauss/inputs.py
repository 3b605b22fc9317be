from fractions import Fraction


def valid(a, b):
    """Whether the matrix has an inverse, by exact elimination."""
    rows = [[Fraction(str(entry)) for entry in row] for row in a]
    for k in range(len(a)):
        pivot = next((row for row in rows if row[k]), None)
        if pivot is None:
            return False
        rows.remove(pivot)
        rows = [[p - row[k] / pivot[k] * q for p, q in zip(row, pivot)] for row in rows]
    return True
