"""Whether an answer seems to use a name that its case forbids.

The grader follows each name to what it stands for. This only looks at which words the code has, so
what it finds is a doubt, and no verdict.
"""

from __future__ import annotations

import ast
import re

from worker import syntax

from .case import CASE, ENTRY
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


def words_in_python(sources: list[str], preludes: list[str]) -> set[str]:
    """The words that may be a library's, in the code that the case's function can reach."""
    statements = [it for source in sources for it in top_level(source)]
    given = syntax.bound(it for source in preludes for it in top_level(source))
    reached = {ENTRY, "Solution", "*"}
    words: set[str] = set()
    own_methods: set[str] = set()
    # What is bound in a block may be an import, or may never be bound at all.
    plain = [it for it in statements if isinstance(it, (*syntax.DEFINITIONS, ast.Assign))]
    own = given | syntax.bound(plain)
    while taken := [it for it in statements if syntax.bound([it]) & reached]:
        statements = [it for it in statements if it not in taken]
        for statement in taken:
            reached |= syntax.used(statement)
            words |= syntax.used(statement) - own
            for node in ast.walk(statement):
                if isinstance(node, ast.Attribute):
                    reached.add(node.attr)
                    words.add(node.attr)
                elif isinstance(node, ast.alias):
                    reached.add(node.name)
                    words.update(node.name.split("."))
                elif isinstance(node, ast.ImportFrom):
                    words.update((node.module or "").split("."))
                elif isinstance(node, ast.ClassDef):
                    own_methods |= syntax.bound(node.body)
            # `sorted = sorted` defines nothing of the answer's own.
            if not isinstance(statement, syntax.DEFINITIONS):
                words |= syntax.bound([statement]) & loaded(statement)
    return words - own_methods


def loaded(statement: ast.stmt) -> set[str]:
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def top_level(source: str) -> list[ast.stmt]:
    """A file's statements, with one for each imported name, and none for a line of IPython's."""
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        lines = source.split("\n")
        at = (error.lineno or 1) - 1
        if at >= len(lines) or lines[at].strip() in ("pass", ""):
            return []
        margin = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
        timed = lines[at].partition("%time ")[2]
        lines[at] = margin + (timed.lstrip() or "pass")
        return top_level("\n".join(lines))
    except (ValueError, RecursionError):
        return []
    statements: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.Import):
            statements += [ast.Import([alias]) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            statements += [ast.ImportFrom(statement.module, [it], 0) for it in statement.names]
        else:
            statements.append(statement)
    return statements
