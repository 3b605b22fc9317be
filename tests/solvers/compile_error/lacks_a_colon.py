# says: File "lacks_a_colon.py", line 3
def solve(x, n):
    if n
        pass
    return x * n
