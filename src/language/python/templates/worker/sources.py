"""Compiling submitted source, and what can be told of it without a syntax tree."""

from __future__ import annotations

import linecache
import sys
from collections.abc import Iterator
from types import CodeType

from .channel import NOTE, tell
from .surroundings import State

MOST_MAGICS = 200
# A line for IPython or a shell: `%time f()`, `!ls`, `files = !ls`, `pip install x` or `len?`.
MAGIC = r"(\s*)(%time\s+(?=\w)|(\w+\s*=\s*)?(%%?[a-z]|![^=]).*|pip3? install .*|[\w.]+\?\??\s*$)"


def note(file: str, line: int, what: str) -> None:
    """Tells the submitter of something at a line. Only loading gives notes."""
    if State.is_loading:
        tell(NOTE, f"{file}, line {line}: {what}")


def quoted(text: str) -> str:
    """The start of a line of code, for a note."""
    text = text.strip()
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


def compiled(source: str, file: str) -> tuple[CodeType, str]:
    """The code of a file, and its source without any lines that were meant for IPython.

    The file is on no disk, so its lines are put where a traceback finds them.
    """
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    for _ in range(MOST_MAGICS):
        try:
            return compile(source, file, "exec", dont_inherit=True), source
        except SyntaxError as error:
            mended = without_magic(source, file, error.lineno or 0)
            if mended is None:
                raise
            source = mended
    return compile(source, file, "exec", dont_inherit=True), source


def without_magic(source: str, file: str, line: int) -> str | None:
    """The source without the IPython command that is on this line, if one is."""
    import re

    lines = source.split("\n")
    magic = re.match(MAGIC, lines[line - 1]) if 0 < line <= len(lines) else None
    if magic is None:
        return None
    note(file, line, f"skipped {quoted(magic[2])}, which is a command of IPython and not Python.")
    # What `%time` times is Python, and may define something.
    lines[line - 1] = magic[1] + (lines[line - 1][magic.end() :] or "pass")
    return "\n".join(lines)


def inner_code(code: CodeType) -> Iterator[CodeType]:
    """The code of each function and class that some code defines, however deep."""
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield constant
            yield from inner_code(constant)


def calls_itself(code: CodeType) -> bool:
    """Whether any function in some code has its own name in it."""
    for inner in code.co_consts:
        if type(inner) is CodeType:
            if inner.co_name in inner.co_names + inner.co_freevars or calls_itself(inner):
                return True
    return False


def imported_packages(source: str) -> Iterator[str]:
    """The package that each import statement names, wherever in the source it is."""
    source += "\n"
    end = 0
    while (found := source.find("import ", end)) >= 0:
        end = source.index("\n", found)
        line = source[source.rfind("\n", 0, found) + 1 : end]
        for statement in line.partition("#")[0].replace(":", ";").split(";"):
            words = statement.split()
            if words[:1] == ["from"] and words[2:3] == ["import"]:
                yield words[1].partition(".")[0]
            elif words[:1] == ["import"]:
                for clause in " ".join(words[1:]).split(","):
                    yield clause.partition(" as ")[0].partition(".")[0].strip()


def is_lacking(package: str) -> bool:
    """Whether this is the name of a third-party package that the machine does not have."""
    if package in sys.modules or package in State.own_modules or not package.isidentifier():
        return False
    if package in getattr(sys, "stdlib_module_names", ()):
        return False
    try:
        return not any(finder.find_spec(package, None) for finder in sys.meta_path)
    except Exception:
        return False  # The submission has added a finder that does not work.


def lacks(package: str) -> str:
    """What a person is told of a package that is lacking."""
    return f"it imports {package}, which this machine lacks; if that is a package, install it"
