# says: line 3 has ‘ (U+2018)
def solve(x, n):
    print(‘hi’)
    return x * n
