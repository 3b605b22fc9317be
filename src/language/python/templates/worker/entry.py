"""Finding the function that a case calls, among the names that a file has defined."""

from __future__ import annotations

from types import FunctionType, MethodType
from typing import Any, Callable

from .channel import NO_SOLVE, UNDEFINED, give_up
from .settings import FILE

# The class whose method may be the function, as on LeetCode.
SOLUTION = "Solution"
HAS_STAR_ARGS = 4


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
    if has_method(names, entry) and (not takes(solve, arguments) or is_the_starter(solve)):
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


def is_the_starter(solve: object) -> bool:
    """Whether a function only raises `NotImplementedError`, as the one that is handed out does."""
    return isinstance(solve, FunctionType) and solve.__code__.co_names == ("NotImplementedError",)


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
