"""Measures `harden` on short Python functions, such as a first course has."""

from __future__ import annotations

import statistics
from pathlib import Path

import grader

NUMBERS = '{ name = "xs", type = "list<i64>", range = [-20, 20], length = [1, 10] }'
FLOATS = '{ name = "xs", type = "list<f64>", range = [-9.0, 9.0], length = [1, 8] }'
TEXT = '{ name = "text", type = "string", length = [0, 40] }'
SCORE = '{ name = "score", type = "i64", range = [-200, 300] }'

LETTER = """def solve(score):
    if score < 0 or score > 100:
        {out_of_range}
    if score >= 90:
        return "A"
    if score >= 80:
        return "B"
    if score >= 70:
        return "C"
    return "F"
"""

# For each case: its arguments, the type of its result, and its reference.
CASES = {
    "letter": (SCORE, "string", LETTER.format(out_of_range='return "none"')),
    "best-run": (
        NUMBERS,
        "i64",
        """def solve(xs):
    best = xs[0]
    current = 0
    for x in xs:
        if current < 0:
            current = 0
        current += x
        if current > best:
            best = current
    return best
""",
    ),
    "insertion-sort": (
        NUMBERS,
        "list<i64>",
        """def solve(xs):
    for i in range(1, len(xs)):
        item = xs[i]
        j = i - 1
        while j >= 0 and xs[j] > item:
            xs[j + 1] = xs[j]
            j -= 1
        xs[j + 1] = item
    return xs
""",
    ),
    "variance": (
        FLOATS,
        "f64",
        """def solve(xs):
    total = 0.0
    for x in xs:
        total += x
    mean = total / len(xs)
    squares = 0.0
    for x in xs:
        squares += (x - mean) * (x - mean)
    return squares / len(xs)
""",
    ),
    "longest-word": (
        TEXT,
        "string",
        """def solve(text):
    longest = ""
    word = ""
    for letter in text + " ":
        if letter.isalpha():
            word += letter
        else:
            if len(word) > len(longest):
                longest = word
            word = ""
    return longest
""",
    ),
}
# The twin of `letter`, whose reference raises on four inputs in five.
RAISING = (SCORE, "string", LETTER.format(out_of_range='raise ValueError("out of range")'))


def cpu_seconds_to_harden(name: str, args: str, returns: str, reference: str) -> float:
    """Writes a case in a suite of its own, and hardens it."""
    suite = Path("hardening", name)
    files = {
        "grader.toml": "",
        "contracts/it/contract.toml": f'statement = ""\nargs = [{args}]\nreturns = "{returns}"\n',
        "reference/it/fixed.py": reference,
    }
    for path, text in files.items():
        (suite / path).parent.mkdir(parents=True, exist_ok=True)
        (suite / path).write_text(text)
    before = grader.cpu_seconds_of_children()
    grader.run("--suite", str(suite), "harden")
    return grader.cpu_seconds_of_children() - before


def print_costs() -> None:
    seconds = {name: cpu_seconds_to_harden(name, *case) for name, case in CASES.items()}
    raising = cpu_seconds_to_harden("raising", *RAISING)
    print(
        f"harden, {len(CASES)} ten-line Python cases: median "
        f"{statistics.median(seconds.values()):.1f} CPU s, at most {max(seconds.values()):.1f}; "
        f"a reference that raises takes {raising / seconds['letter']:.2f} times its twin"
    )
