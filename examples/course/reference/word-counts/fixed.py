import re
from collections import Counter


def count_words(text):
    return Counter(word.lower() for word in re.findall("[A-Za-z]+", text))
