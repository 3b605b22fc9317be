"""Finding the function that a case calls, among the names that a file has defined."""

from __future__ import annotations

from types import CodeType, FunctionType, MethodType
from typing import Any, Callable

from .channel import NO_SOLVE, UNDEFINED, give_up
from .settings import FILE
from .surroundings import State

# The class whose method may be the function, as on LeetCode.
SOLUTION = "Solution"
# The module that the submitted file is, and the package that it is in if it has helpers.
MODULE, PACKAGE = "submission", "submitted"
HAS_STAR_ARGS = 4
# The bytecode of a function that only returns a constant, without a docstring and with one.
EMPTY_BODIES = [
    compile(f"def f(): {body}", "", "exec").co_consts[0].co_code for body in ("pass", "'text'")
]


def has_method(names: dict[str, Any], entry: str) -> bool:
    solution = names.get(SOLUTION)
    return isinstance(solution, type) and hasattr(solution, entry)


def is_defined(names: dict[str, Any], entry: str) -> bool:
    return entry in names or has_method(names, entry)


def find(names: dict[str, Any], entry: str, arguments: int) -> Callable[..., object]:
    """The function to call. If there is none that takes these arguments, the worker ends."""
    if not is_defined(names, entry):
        give_up(UNDEFINED, " ".join(own_functions(names)))
    solve: Any = names.get(entry)
    if has_method(names, entry) and (
        not takes(solve, arguments) or is_a_stub(solve) or is_a_librarys(solve)
    ):
        solve = method_of(names[SOLUTION], entry, arguments)
    if not takes(solve, arguments):
        plural = "" if arguments == 1 else "s"
        give_up(NO_SOLVE, f"{entry} is not a function of {arguments} argument{plural}")
    found: Callable[..., object] = solve
    return found


def method_of(solution: type, entry: str, arguments: int) -> object:
    """A function that calls the method, on a new instance each time so that no state is left."""
    method = getattr(solution, entry)
    declared = next((vars(base)[entry] for base in solution.__mro__ if entry in vars(base)), None)
    if isinstance(declared, (staticmethod, classmethod)) or not takes(method, arguments + 1):
        return method if not has_self(method) else None

    def call(*args: object) -> object:
        return getattr(solution(), entry)(*args)

    return call


def has_self(method: object) -> bool:
    return isinstance(method, FunctionType) and method.__code__.co_varnames[:1] == ("self",)


def takes(solve: object, count: int) -> bool:
    """Whether `solve` can be called with this many arguments, as far as can be told."""
    if isinstance(solve, MethodType):
        return takes(solve.__func__, count + 1)
    if not isinstance(solve, FunctionType):
        return callable(solve)
    code = solve.__code__
    required = code.co_argcount - len(solve.__defaults__ or ())
    return required <= count and (count <= code.co_argcount or bool(code.co_flags & HAS_STAR_ARGS))


def is_a_stub(solve: object) -> bool:
    """Whether a function does nothing, or only raises `NotImplementedError` as the starter does."""
    if not isinstance(solve, FunctionType):
        return False
    code = solve.__code__
    is_empty = code.co_code in EMPTY_BODIES and code.co_consts[-1] is None
    return is_empty or code.co_names == ("NotImplementedError",)


def is_a_librarys(function: object) -> bool:
    """Whether a function was defined outside the submitter's own files."""
    module = str(getattr(function, "__module__", None)).partition(".")[0]
    return module not in State.own_modules and module not in (MODULE, PACKAGE)


def forget_star_import(names: dict[str, Any], entry: str, code: CodeType) -> None:
    """Drops a library's function that only `import *` has given the entry's name."""
    if entry not in names or not is_a_librarys(names[entry]):
        return
    import dis

    for step in dis.get_instructions(code):
        if step.argval == entry and step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            return
    del names[entry]


def own_functions(names: dict[str, Any]) -> list[str]:
    """The names of the functions that the file itself defines, with the methods of `Solution`."""
    members = list(names.items())
    if isinstance(names.get(SOLUTION), type):
        members += vars(names[SOLUTION]).items()
    found = []
    for name, member in members:
        if hasattr(type(member), "cache_info") or isinstance(member, (staticmethod, classmethod)):
            member = getattr(member, "__func__", None) or getattr(member, "__wrapped__", None)
        if isinstance(member, FunctionType) and member.__code__.co_filename == FILE:
            found.append(name)
    return [name for name in found if not name.startswith("__")]
