"""The student's own files that a C or C++ answer needs. It follows `intake/helpers.rs`."""

from __future__ import annotations

import re
from pathlib import Path

from .c_items import Items, without
from .case import CASE, ENTRY
from .source import extension_of, read, tokens_of

QUOTED_INCLUDE = re.compile(r'(#[ \t]*include[ \t]*)"([^"\n]+)"')


class OwnFiles:
    """The texts of an answer and its helpers, with includes that work in one folder.

    `given` are the names of the case's own files, which take the place of any copy.
    """

    def __init__(self, answer: Path, language: str, given: set[str]) -> None:
        self.answer = answer
        self.given = given
        # The name in the build of each file that has been taken.
        self.names = {answer.resolve(): ""}
        self.included: dict[str, str] = {}
        # The sources that are compiled by themselves.
        self.linked: dict[str, str] = {}
        self.source = self.with_includes(answer)
        neighbours = sorted(it for it in answer.parent.iterdir() if is_a_source(it))
        # One that is taken may need another.
        while any(self.link_if_needed(it, language) for it in neighbours):
            pass

    def with_includes(self, file: Path) -> str:
        """A file's text, once each file that it includes has been taken too."""
        text = read(file)
        for directive, written in QUOTED_INCLUDE.findall(text):
            name = self.include(file.parent, written)
            text = text.replace(f'{directive}"{written}"', f'{directive}"{name}"')
        return text

    def include(self, home: Path, written: str) -> str:
        """Takes an included file, and gives the name to include it by."""
        name = Path(written).name
        if name in self.given:
            return name
        places = [home / written, self.answer.parent / name, self.answer.parent / "include" / name]
        places += [taken for taken in self.names if taken.name == name]
        file = next((it.resolve() for it in places if it.is_file()), None)
        if file is None or (is_a_source(file) and is_an_answer(Items(read(file)))):
            return written
        if file not in self.names:
            self.names[file] = f"own{len(self.names)}-{name}"
            self.included[self.names[file]] = self.with_includes(file)
        return self.names[file]

    def link_if_needed(self, file: Path, language: str) -> bool:
        """Takes a source if it defines what the files so far use, and says whether it did."""
        if file.resolve() in self.names or file.name in self.given:
            return False
        theirs = Items(read(file))
        if is_an_answer(theirs):
            return False
        texts = [self.source, *self.included.values(), *self.linked.values()]
        ours = Items(*texts)
        undefined = set(map(str, tokens_of("\n".join(texts))))
        undefined -= {"main", *(function.name for function in ours.functions)}
        externs = {token for it in ours.items if it.tokens[0] == "extern" for token in it.tokens}
        declarations = [item for item in theirs.items if not item.function()]
        variables = {name for item in declarations for name in item.defined_names()}
        if not any(it.name in undefined for it in theirs.functions) and not variables & externs:
            return False
        name = self.names[file.resolve()] = f"own{len(self.names)}-{file.stem}.{language}"
        text = self.with_includes(file)
        # Each file may have a leftover main.
        mains = [item for item in Items(text).items if item.defined_names() == ["main"]]
        self.linked[name] = without(text, mains)
        return True


def is_a_source(file: Path) -> bool:
    return CASE["extensions"].get(extension_of(file)) in ("c", "cpp") and file.is_file()


def is_an_answer(items: Items) -> bool:
    """Whether a neighbour defines the case's function too, and so is another answer."""
    return any(function.name in (ENTRY, "solve") for function in items.functions)
