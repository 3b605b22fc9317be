def solve(text):
    words = text.split(" ")
    words.sort(key=len)
    return words[-1]
