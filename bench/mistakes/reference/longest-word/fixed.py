def solve(text):
    return max(text.split(), key=len, default="")
