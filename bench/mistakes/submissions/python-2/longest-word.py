def solve(text):
    best = ""
    for word in text.split(" "):
        if word > best:
            best = word
    return best
