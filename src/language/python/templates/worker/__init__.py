"""mutagrade's fork server for Python, and the worker that each fork becomes.

The interpreter is given this file with `-c`, and then its settings. The package's other modules, as
`probe.py` compiled them, are in its environment, since Python is slow to read long arguments. They
must all run on Python 3.9.
"""

from __future__ import annotations

import builtins
import marshal
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGE = "_mutagrade"
COMPILED = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(PACKAGE)}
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
        code = COMPILED.get(module.__name__.replace(".", "_"))
        if code is not None:
            vars(module)["__builtins__"] = BUILTINS
            exec(marshal.loads(bytes.fromhex(code)), vars(module))


sys.meta_path.insert(0, Importer())
__import__(f"{PACKAGE}.server").server.main()
