"""Loading a solver: the case's preludes, the submitted file, and the helpers that it imports.

A file is first run whole, which is quickest. If that shows that it has something to skip, the
worker ends, and the grader has a new one run it step by step, as `steps.py` does.
"""

from __future__ import annotations

import builtins
import json
import os
import sys
import traceback
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, Callable

from .channel import CODE, CRASH, IF_IT_FAILS, NEEDS_STEPS, RECURSIVE, UNPARSABLE, give_up, tell
from .entry import MODULE, PACKAGE, SOLUTION, find, forget_star_import, is_defined
from .errors import describe
from .settings import FILE
from .sources import calls_itself, compiled, imported_packages, inner_code, is_lacking, lacks
from .surroundings import RECURSION_LIMIT, USUAL_RECURSION_LIMIT, State, cap_recursion

BUILTIN_NAMES = frozenset(vars(builtins))


class Modules:
    """Runs the submitter's files. `plan` is a `protocol::LoadPlan`, or empty at the first try."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self.is_stepwise: bool = plan.get("is_stepwise", False)
        # Why each statement that ended an earlier worker is to be skipped, by its place.
        self.skips: dict[str, str] = plan.get("skips", {})
        # The names that the preludes define.
        self.given: dict[str, Any] = {}

    def run_prelude(self, file: str, source: str) -> None:
        name = file.rpartition(".")[0]
        module = sys.modules[name] = ModuleType(name)
        names = vars(module)
        names.update(self.given, __file__=file, __builtins__=builtins)
        try:
            exec(compiled(source, file)[0], names)
        except BaseException as error:
            give_up(CRASH, describe(error))
        self.given.update({name: it for name, it in names.items() if not name.startswith("__")})

    def run(
        self, code: CodeType, source: str, names: dict[str, Any], entry: str | None = None
    ) -> None:
        """Runs a file in `names`. A helper has no `entry`."""
        names.update(self.given, __builtins__=builtins)
        if self.is_stepwise or not State.is_loading:
            from .steps import Script

            Script(code.co_filename, source, names, entry, self.skips).run()
        elif not runs_whole(code, source, names, entry):
            give_up(NEEDS_STEPS)


class Helpers:
    """Imports the submitter's own modules, which are on no disk that a worker can read."""

    def __init__(self, sources: dict[str, str], modules: Modules) -> None:
        self.sources = sources
        self.modules = modules
        State.own_modules.update(file.partition("/")[0].removesuffix(".py") for file in sources)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        is_package = any(file.startswith(f"{stem}/") for file in self.sources)
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        loader: Any = self
        found = is_package or file in self.sources
        return ModuleSpec(name, loader, origin=file, is_package=is_package) if found else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = str(module.__spec__ and module.__spec__.origin)
        self.modules.run(*compiled(self.sources.get(file, ""), file), vars(module))


def runs_whole(code: CodeType, source: str, names: dict[str, Any], entry: str | None) -> bool:
    """Runs a file, and says whether it surely has the definitions that it has for its author."""
    try:
        exec(code, names)
    except SystemExit as error:
        line = next(
            at for frame, at in traceback.walk_tb(error.__traceback__) if frame.f_code is code
        )
        if entry is None or any(rest.strip() for rest in source.split("\n")[line:]):
            return False
    except BaseException:
        return False
    if State.refused or may_lack_a_name(code, source, names):
        return False
    return entry is None or (
        is_defined(names, entry) and has_last_definition(code, source, names, entry)
    )


def has_last_definition(code: CodeType, source: str, names: dict[str, Any], entry: str) -> bool:
    """Whether the function is defined once, or is plainly the last of its definitions."""
    if f" {entry} = " in source:
        return False  # An alias in a block may not have been reached.
    name = entry if entry in names else SOLUTION
    if source.count(f"def {name}") + source.count(f"class {name}") < 2:
        return True
    found = [it for it in code.co_consts if type(it) is CodeType and it.co_name == name]
    return len(found) < 2 or getattr(names[name], "__code__", None) is found[-1]


def may_lack_a_name(code: CodeType, source: str, names: dict[str, Any]) -> bool:
    """Whether a function may use a name that is defined in a block that did not run."""
    for name in code.co_names:
        # `co_names` also has the names of attributes.
        if name not in names and name not in BUILTIN_NAMES and f".{name}" not in source:
            if any(name in inner.co_names for inner in inner_code(code)):
                return True
    return False


def add_helpers(helpers: dict[str, str], folder: str, modules: Modules) -> None:
    sys.meta_path.insert(0, Helpers(helpers, modules))
    # They may also be reached through their folder's name, or relatively.
    packages = {PACKAGE, folder or PACKAGE}
    within = {f"{name}/{file}": text for name in packages for file, text in helpers.items()}
    sys.meta_path.append(Helpers(within, modules))


def tell_of_lacking_packages(sources: list[str]) -> None:
    """Goes by the source alone, so that nothing that is told can owe anything to a fixture."""
    for source in sources:
        for package in imported_packages(source):
            if is_lacking(package):
                tell(IF_IT_FAILS, lacks(package))


def preload(modules: list[str]) -> None:
    """Imports what the function would, so that no call is charged for it."""
    for name in modules:
        try:
            __import__(name)
        except Exception:
            continue  # The function will meet the error itself.


def warm_up() -> None:
    """Goes through the steps of loading that say nothing to the grader."""
    code, source = compiled("import math\ndef f(x):\n    return [round(x, 6)]", "")
    names: dict[str, Any] = {}
    calls_itself(code)
    tell_of_lacking_packages([source])
    runs_whole(code, source, names, "f")
    find(names, "f", 1)


def load(entry: str, arguments: int, plan: dict[str, Any]) -> Callable[..., object]:
    """Runs the submitted file, and gives its function."""
    first, _, source = os.pread(CODE, os.lseek(CODE, 0, os.SEEK_END), 0).decode().partition("\n")
    os.close(CODE)
    helpers, folder, preludes = json.loads(first) if first else ({}, "", [])
    modules = Modules(plan)
    State.is_loading = True
    for file, text in preludes:
        modules.run_prelude(file, text)
    # The submitter must write the function, even if a prelude has one of that name.
    modules.given.pop(entry, None)
    modules.given.pop(SOLUTION, None)
    State.refused = ""
    if helpers:
        add_helpers(helpers, folder, modules)
    try:
        code, source = compiled(source, FILE)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        give_up(UNPARSABLE, "".join(traceback.format_exception_only(type(error), error)))
    sources = [source, *helpers.values()]
    if calls_itself(code):
        tell(RECURSIVE)
    if plan.get("caps_recursion"):
        is_raised = any("setrecursionlimit" in text for text in sources)
        cap_recursion(RECURSION_LIMIT if is_raised else USUAL_RECURSION_LIMIT)
    tell_of_lacking_packages(sources)

    module = sys.modules[MODULE] = ModuleType(MODULE)
    names = vars(module)
    names.update(__file__=FILE, __package__=PACKAGE if helpers else None)
    modules.run(code, source, names, entry)
    if "*" in source:
        forget_star_import(names, entry, code)
    preload(plan.get("preloads", []))
    State.is_loading = False
    return find(names, entry, arguments)
