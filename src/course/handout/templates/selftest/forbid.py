"""Whether an answer seems to use a name that its case forbids.

The grader follows each name to what it stands for. This only looks at which words the code has, so
what it finds is a doubt, and no verdict.
"""

from __future__ import annotations

import re

from .case import CASE
from .source import inside, is_word, split_at

# What follows the name of a variable where it is declared.
AFTER_A_VARIABLE = ("=", ";", ",", ")", "[")


def doubts(words: set[str], language: str) -> list[str]:
    """What to say of code that has these words, which it does not define itself."""
    # Code need not spell these out to use what is in them.
    implied = {*CASE["languages"][language]["built_in_types"]}
    implied |= {"builtins"} if language == "python" else {"std", "core", "ranges"}
    found = []
    for name in CASE["forbid"]:
        *qualifiers, last = re.split(r"\.|::", name)
        if last in words and set(qualifiers) <= words | implied:
            found.append(name)
    return [f"it seems to use {', '.join(found)}, which this case forbids"] if found else []


def words_in_tokens(tokens: list[str], own_functions: dict[str, int]) -> set[str]:
    """The words of C, C++ or Rust that may be a library's.

    `own_functions` has the most arguments that each of the answer's functions takes.
    """
    variables = set()
    for before, name, after, then in zip(tokens, tokens[1:], tokens[2:], tokens[3:]):
        follows_a_type = is_word(before) and before not in ("return", "use", "as")
        has_a_type = after == ":" and then != ":"
        if has_a_type or (follows_a_type and after in AFTER_A_VARIABLE):
            variables.add(name)
    words = set()
    for at, token in enumerate(tokens):
        is_qualified = at > 0 and tokens[at - 1] in (":", ".")
        is_called = tokens[at + 1 : at + 2] == ["("]
        if is_called and token in own_functions:
            is_own = len(split_at(",", inside(tokens, at + 1))) <= own_functions[token]
        else:
            is_own = token in own_functions or (token in variables and not is_called)
        if is_word(token) and (is_qualified or not is_own):
            words.add(token.removeprefix("__builtin_"))
    return words
