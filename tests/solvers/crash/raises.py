# says: File "raises.py", line 9, in solve
# says: return a / b
# says: ZeroDivisionError
def divide(a, b):
    return a / b


def solve(x, n):
    return divide(x, 0)
