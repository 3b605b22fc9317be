def solve(text):
    longest = ""
    word = ""
    for letter in text:
        if letter == " ":
            if len(word) > len(longest):
                longest = word
            word = ""
        else:
            word += letter
    return longest
