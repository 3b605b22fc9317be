"""Runs this case's visible fixtures on your answer:

    python selftest.py FILE

FILE is in Python (a script or a notebook), Rust, C or C++. The exit code is 0 if every fixture
passes, 1 if the answer fails, and 2 if this script cannot tell.

Do not write your answer in this file. Grading ignores it, so you need not hand it in.
"""

from __future__ import annotations

import builtins
import os
import sys

SCRIPT = os.path.realpath(__file__)
if __name__ == "__main__":
    # A file beside this one, such as heapq.py, must not stand in for a standard module.
    sys.path[:] = [it for it in sys.path if os.path.realpath(it) != os.path.dirname(SCRIPT)]

# ruff: noqa: E402
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# The source of each module, by its name. Those of `_mutagrade` are the grader's own.
MODULES: dict[str, str] = {}
# mutagrade puts the modules here.

# The modules look builtins up here, where an answer's changes to them do not reach.
BUILTINS = dict(vars(builtins))


class Importer:
    """Imports `MODULES`."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package="." not in name) if name in MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = BUILTINS
        exec(compile(MODULES[module.__name__], "<grader>", "exec", dont_inherit=True), vars(module))


if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("selftest.py needs Python 3.9 or later")
    sys.meta_path.insert(0, Importer())
    if sys.argv[1:2] == ["--child"]:
        __import__("_selftest.child").child.main(sys.argv[2])
    sys.exit(__import__("_selftest.command").command.main(SCRIPT))
