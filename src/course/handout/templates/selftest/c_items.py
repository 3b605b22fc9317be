"""The declarations at the top level of C or C++ source. It follows `language/c/items.rs`.

The source is not preprocessed, so this can be mistaken. The compiler checks all that it proposes.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .source import Token, closer, inside, is_word, outside_brackets, split_at, tokens_of

SOLUTION = "Solution"
NOT_FUNCTIONS = (
    "__attribute__ __declspec __typeof__ alignas decltype noexcept requires throw typeof"
)
TYPE_KEYWORDS = ("struct", "class", "union", "enum")
REST_OF_DIRECTIVE = re.compile(r"(?:[^\n]*\\[ \t]*\n)*[^\n]*")


class Function(NamedTuple):
    name: str
    # The namespaces and the class that qualify its name.
    scope: list[str]
    # All that comes before its name, such as `static double`.
    prefix: list[str]
    # Each parameter, without its default value.
    parameters: list[list[str]]


class Macro(NamedTuple):
    name: str
    # It is empty if the macro takes none, and has the brackets otherwise.
    parameters: list[str]
    body: list[str]


class Item(NamedTuple):
    """A declaration or a definition."""

    tokens: list[str]
    scope: list[str]
    start: int
    end: int

    def function(self) -> Function | None:
        body = next((at for at in outside_brackets(self.tokens) if self.tokens[at] == "{"), 0)
        head = self.tokens[:body]
        name = name_place(head)
        if name is None:
            return None
        prefix, scope = head[:name], list(self.scope)
        while len(prefix) > 2 and prefix[-2:] == [":", ":"]:
            scope.insert(len(self.scope), prefix[-3])
            prefix = prefix[:-3]
        parameters = []
        for parameter in split_at(",", inside(head, name + 1)):
            if parameter != ["void"]:
                parameters.append(parameter[: (parameter + ["="]).index("=")])
        return Function(head[name], scope, prefix, parameters)

    def defined_names(self) -> list[str]:
        """The names of the function, the types or the variables that it defines."""
        function = self.function()
        if function:
            return [function.name]
        if self.tokens[0] == "extern" or self.tokens[:2] == ["using", "namespace"]:
            return []
        names = []
        for declarator in split_at(",", self.tokens):
            for at in outside_brackets(declarator):
                token, after = (declarator + [";"])[at : at + 2]
                if token == "=":
                    break
                if is_word(token) and token not in TYPE_KEYWORDS and after in ("=", ";", "[", "{"):
                    names.append(token)
        return names


class Items:
    """The declarations and the macros of some files, in order."""

    def __init__(self, *texts: str) -> None:
        self.items: list[Item] = []
        self.macros: list[Macro] = []
        for text in texts:
            self.split(self.take_directives(text))
        self.functions = [it for it in map(Item.function, self.items) if it]

    def take_directives(self, text: str) -> list[Token]:
        """Notes each macro, and gives the tokens that are not in a directive or under `#if 0`."""
        tokens = tokens_of(text)
        code = []
        # How many conditionals are open, from an `#if 0` on.
        skipped_depth = at = 0
        while at < len(tokens):
            first = tokens[at]
            at += 1
            if first != "#":
                code += [] if skipped_depth else [first]
                continue
            line = REST_OF_DIRECTIVE.match(text, first.start)
            directive: list[Token] = []
            while line and at < len(tokens) and tokens[at].start < line.end():
                directive += [] if tokens[at] == "\\" else [tokens[at]]
                at += 1
            word = directive[0] if directive else ""
            if not skipped_depth and directive == ["if", "0"]:
                skipped_depth = 1
            elif not skipped_depth and word == "define" and len(directive) > 1:
                name, rest = directive[1], list(map(str, directive[2:]))
                length = closer(rest, 0) + 1 if text.startswith(f"{name}(", name.start) else 0
                self.macros.append(Macro(name, rest[:length], rest[length:]))
            elif skipped_depth and word in ("if", "ifdef", "ifndef"):
                skipped_depth += 1
            elif (
                skipped_depth and word == "endif" or skipped_depth == 1 and word in ("else", "elif")
            ):
                skipped_depth -= 1
        return code

    def split(self, code: list[Token]) -> None:
        scopes: list[list[str]] = []
        start = at = 0
        # Whether the item has had a `{...}` and goes on, as a typedef of a struct does.
        runs_to_semicolon = False
        while at < len(code):
            is_whole = code[at] == ";"
            if code[at] in ("(", "[") or (code[at] == "{" and runs_to_semicolon):
                at = closer(code, at)
            elif code[at] == "}":
                scopes, start = scopes[:-1], at + 1
            elif code[at] == "{":
                head: list[str] = list(code[start:at])
                names = opened_scope(head)
                if names is None:
                    at = closer(code, at)
                    runs_to_semicolon = goes_on(head) or ";" in code[at + 1 : at + 2]
                    runs_to_semicolon &= name_place(head) is None
                    is_whole = not runs_to_semicolon
                else:
                    scopes, start = [*scopes, names], at + 1
            if is_whole:
                scope = [name for names in scopes for name in names]
                end = code[at].start + len(code[at])
                self.items.append(Item(list(code[start : at + 1]), scope, code[start].start, end))
                start, runs_to_semicolon = at + 1, False
            at += 1


def opened_scope(head: list[str]) -> list[str] | None:
    """The names that qualify what is inside the brace after `head`, if the brace opens a scope."""
    if "namespace" in head[:2] and head[0] in ("namespace", "inline"):
        return [name for name in head[head.index("namespace") + 1 :] if is_word(name)]
    if len(head) == 2 and head[0] == "extern" and head[1].startswith('"'):
        return []
    if head[:2] in (["class", SOLUTION], ["struct", SOLUTION]):
        return [SOLUTION] if head[2:3] in ([], [":"], ["final"]) else None
    return None


def goes_on(head: list[str]) -> bool:
    """Whether a declaration that starts so goes on after its braces."""
    outside = {head[at] for at in outside_brackets(head)}
    return "operator" not in head and bool(outside & {"=", *TYPE_KEYWORDS})


def name_place(head: list[str]) -> int | None:
    """The place of the function's name, if `head` is all that comes before a function's body."""
    name = None
    for at in outside_brackets(head):
        if head[at] in ("=", "operator"):
            return None
        is_called = is_word(head[at]) and head[at + 1 : at + 2] == ["("]
        if is_called and head[at] not in NOT_FUNCTIONS.split():
            name = at
    return name


def without(text: str, items: list[Item]) -> str:
    """A text with spaces in place of some of its items. No line moves."""
    for item in items:
        blank = re.sub(r"[^\n]", " ", text[item.start : item.end])
        text = text[: item.start] + blank + text[item.end :]
    return text
