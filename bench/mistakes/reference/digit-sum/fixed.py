def solve(n):
    return sum(int(digit) for digit in str(abs(n)))
