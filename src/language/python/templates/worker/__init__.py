"""mutagrade's fork server for Python, and the worker that each fork becomes.

The interpreter is given this file with `-c`, then its settings, and then the name and the source of
each other module of this package. They must all run on Python 3.9.
"""

from __future__ import annotations

import builtins
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGE = "_mutagrade"
SOURCES = dict(zip(sys.argv[2::2], sys.argv[3::2]))
# The package's modules look builtins up here, where a submission's changes to them do not reach.
BUILTINS = globals()["__builtins__"] = dict(vars(builtins))


class Importer:
    """Imports this package's modules, which are on no disk."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != PACKAGE:
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=name == PACKAGE)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        source = SOURCES.get(module.__name__.partition(".")[2], "")
        vars(module)["__builtins__"] = BUILTINS
        exec(compile(source, "<grader>", "exec", dont_inherit=True), vars(module))


sys.meta_path.insert(0, Importer())
__import__(f"{PACKAGE}.server").server.main()
