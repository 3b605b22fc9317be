"""Gathering a Python answer: its script or its notebook, and the modules beside it."""

from __future__ import annotations

import io
import json
import re
import tokenize
import warnings
from pathlib import Path
from typing import Any

from . import forbid, python_words
from .case import CASE, ENTRY, Refused
from .source import extension_of, read
from .supervisor import Program

IMPORT = re.compile(r"\bfrom\s+[\w. ]+import\s*\([^)]*|(?:\bfrom\s+[\w. ]+)?\bimport\b.*")
DEFINITION = re.compile(rf"^def {ENTRY}\(", re.MULTILINE)
# A line for IPython, such as `%matplotlib inline`, `files = !ls` or `np.sum?`.
COMMAND = re.compile(r"\s*([%!?]|[\w., ]*=\s*[%!]|[\w., ]+\?+\s*$)")
EXITS = ("exit(", "quit(", "sys.exit(", "raise SystemExit")
FUTURE_IMPORT = "from __future__ import"
# The cell magics that run the rest of their cell as Python.
PYTHON_CELL_MAGIC = re.compile(r"\s*%%(time|timeit|capture|prun|memit)\b")


def build(file: Path, notes: list[str]) -> Program:
    source = read(file)
    if extension_of(file) == "ipynb":
        source = notebook_as_a_script(source)
        notes.append("Lines are counted through all of the notebook's code cells.")
    helpers = helpers_of(file, source)
    program = Program(code=for_the_worker(source, helpers, file.parent.name))
    if CASE["forbid"]:
        preludes = [it["text"] for it in CASE["languages"]["python"]["preludes"]]
        words = python_words.find([source, *helpers.values()], preludes)
        program.doubts = forbid.doubts(words, "python")
    return program


def for_the_worker(source: str, helpers: dict[str, str], folder: str) -> str:
    """What the grader's loader reads: one line about the other files, and then the source."""
    preludes = [[it["name"], it["text"]] for it in CASE["languages"]["python"]["preludes"]]
    return f"{json.dumps([helpers, folder, preludes])}\n{source}"


def helpers_of(answer: Path, source: str) -> dict[str, str]:
    """The text of each module, in or below the answer's folder, that it imports, by its path."""
    helpers: dict[str, str] = {}
    unread = [source]
    folders = [answer.parent]
    while unread:
        for name in re.findall(r"\w+", " ".join(IMPORT.findall(unread.pop()))):
            # The list grows as packages are found.
            for folder in folders:
                if (folder / name).is_dir() and folder / name not in folders and len(folders) < 99:
                    folders.append(folder / name)
                for file in (folder / f"{name}.py", folder / name / "__init__.py"):
                    path = file.relative_to(answer.parent).as_posix()
                    if path in helpers or file == answer or name == "selftest":
                        continue
                    # A neighbour that defines the function too is another answer.
                    if file.is_file() and not DEFINITION.search(read(file)):
                        helpers[path] = read(file)
                        unread.append(helpers[path])
    return helpers


def notebook_as_a_script(text: str) -> str:
    """The code cells, without what only Jupyter can run. It follows `intake/notebook/`."""
    try:
        notebook = json.loads(text)
        cells: list[dict[str, Any]] = []
        for sheet in notebook.get("worksheets", [notebook]):
            cells += [cell for cell in sheet["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell.get("source") or cell.get("input") or "") for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refused("the notebook is damaged. Save it again from Jupyter.") from None
    # Any cell may import from `__future__`, and `display` needs no import.
    lines = [f"{FUTURE_IMPORT} annotations"] if any(FUTURE_IMPORT in it for it in sources) else []
    if any("display(" in source for source in sources):
        lines.append("display = lambda *values, **options: print(*values)")
    for source in sources:
        # A statement between two cells keeps one that stops short from running on into the next.
        lines += [*python_in_cell(re.split(r"\r\n|\r|\n", source)), "pass"]
    return "\n".join(lines) + "\n"


def python_in_cell(lines: list[str]) -> list[str]:
    opening = next((it for it in lines if it.strip() and not it.lstrip().startswith("#")), "")
    if opening.lstrip().startswith("%%") and not PYTHON_CELL_MAGIC.match(opening):
        return []
    # IPython lets a whole cell be indented.
    lines = [line.removeprefix(margin_of(opening)) for line in lines]
    for at, line in enumerate(lines):
        is_special = COMMAND.match(line) or line.startswith((*EXITS, FUTURE_IMPORT))
        if not is_special or is_inside_a_statement(lines[:at]):
            continue
        if line.startswith(EXITS):
            return lines[:at]
        timed = line.lstrip().partition("%time ")
        lines[at] = margin_of(line) + ("pass" if timed[0] else timed[2].lstrip())
        while timed[0] and line.endswith("\\") and at + 1 < len(lines):
            at += 1
            line, lines[at] = lines[at], ""
    return lines


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def is_inside_a_statement(lines_before: list[str]) -> bool:
    """Whether these lines leave a bracket, a string or a continued line open."""
    text = "".join(line + "\n" for line in lines_before)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            list(tokenize.generate_tokens(io.StringIO(text).readline))
    except (tokenize.TokenError, SyntaxError):
        return True
    return False
