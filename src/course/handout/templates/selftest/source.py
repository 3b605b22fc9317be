"""Reading a source file, and cutting C, C++ or Rust into tokens. It follows `language/lexer.rs`."""

from __future__ import annotations

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

TOKEN = re.compile(
    r"""//[^\n]* | /\*
    | [bc]?r(\#*)".*?"\1
    | "(?:\\.|[^"\\])*"
    | '(?:\\.[^'\n]*|[^\\\n])'
    | \w+ | \S""",
    re.DOTALL | re.VERBOSE,
)
COMMENT_MARK = re.compile(r"/\*|\*/")
DECLARED_ENCODING = re.compile(rb"(?:[^\n]*\n)??\s*#[^\n]*coding[:=]\s*([-\w]+)")
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")


class Token(str):
    """A word, a literal or a mark, which knows where it starts in its text."""

    start = 0


def extension_of(file: Path) -> str:
    """A file's extension in lower case, without any `.txt` that an editor has added to it."""
    return Path(file.name.lower().removesuffix(".txt")).suffix[1:]


def read(file: Path) -> str:
    """A file's text, with LF line ends, whichever of the usual encodings it has."""
    data = file.read_bytes()
    encodings = ["utf-8-sig", "cp1252"]
    declared = DECLARED_ENCODING.match(data)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings.insert(0, "utf-16")
    elif data[:200].count(0) > len(data[:200]) // 4:
        encodings.insert(0, "utf-16-le" if data[0] else "utf-16-be")
    elif declared:
        encodings.insert(1, declared[1].decode())
    text = data.decode("latin-1")
    for encoding in encodings:
        try:
            text = data.decode(encoding)
            break
        except (UnicodeError, LookupError):
            continue
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(errors="replace"))


def tokens_of(text: str, comments_nest: bool = False) -> list[Token]:
    tokens = []
    at = 0
    while found := TOKEN.search(text, at):
        at = found.end()
        if found[0] == "/*":
            at = end_of_comment(text, at, comments_nest)
        elif not found[0].startswith("//"):
            token = Token(found[0])
            token.start = found.start()
            tokens.append(token)
    return tokens


def end_of_comment(text: str, start: int, comments_nest: bool) -> int:
    if not comments_nest:
        return text.index("*/", start) + 2 if "*/" in text[start:] else len(text)
    depth = 1
    for mark in COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(text)


def is_word(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def closer(tokens: Sequence[str], opener: int) -> int:
    """The place of the bracket that closes the one at `opener`, or else of the last token."""
    depth = 0
    for at in range(opener, len(tokens)):
        depth += (tokens[at] in OPENERS) - (tokens[at] in CLOSERS)
        if depth == 0:
            return at
    return len(tokens) - 1


def find(tokens: Sequence[str], *run: str) -> int | None:
    """The first place where these tokens come one after another."""
    for at, token in enumerate(tokens):
        if token == run[0] and tuple(tokens[at : at + len(run)]) == run:
            return at
    return None


def has(tokens: Sequence[str], *run: str) -> bool:
    return find(tokens, *run) is not None


def outside_brackets(tokens: Sequence[str]) -> list[int]:
    """The places of the tokens that are in no brackets, `<>` included. An opener is one of them."""
    places = []
    open_angles = at = 0
    while at < len(tokens):
        if open_angles == 0:
            places.append(at)
        before = tokens[at - 1] if at else ""
        if tokens[at] in OPENERS:
            at = closer(tokens, at)
        elif tokens[at] == "<" and is_word(before) and before != "operator":
            open_angles += "<" not in tokens[at + 1 : at + 2]
        elif tokens[at] == ">" and open_angles and before != "-":
            open_angles -= 1
        at += 1
    return places


def inside(tokens: Sequence[str], opener: int) -> list[str]:
    return list(tokens[opener + 1 : closer(tokens, opener)])


def split_at(mark: str, tokens: Sequence[str]) -> list[list[str]]:
    """The parts between the marks that are in no brackets. None of the parts is empty."""
    parts = []
    start = 0
    for at in [at for at in outside_brackets(tokens) if tokens[at] == mark] + [len(tokens)]:
        if start < at:
            parts.append(list(tokens[start:at]))
        start = at + 1
    return parts


def spell(tokens: Sequence[str]) -> str:
    """Tokens as source text. Only words are parted by a space, since `::` is two tokens."""
    text = ""
    for token in tokens:
        text += " " + token if re.match(r"\w", text[-1:]) and is_word(token) else token
    return text
