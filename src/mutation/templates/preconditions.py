# What follows is appended to a case's inputs.py, whose `valid` and `draw` it calls.
import functools as mutagrade_functools
import math
import random as mutagrade_random
import re
from types import CodeType as MutagradeCode


@mutagrade_functools.cache
def mutagrade_compiled(condition: str) -> MutagradeCode:
    return compile(f"({condition}\n)", "requires", "eval")


def mutagrade_broken_condition(
    names: list[str], conditions: list[str], args: tuple[object, ...]
) -> "tuple[int, str] | None":
    """The index of the first condition that does not hold, and any error that it raised."""
    scope = {"math": math, "re": re, **globals(), "mutagrade_args": args, **dict(zip(names, args))}
    for index, condition in enumerate(conditions):
        try:
            if not eval(mutagrade_compiled(condition), scope):
                return index, ""
        except Exception as error:
            return index, f"{type(error).__name__}: {error}"[:200]
    return None


def mutagrade_draw(seed: int) -> object:
    return globals()["draw"](mutagrade_random.Random(seed))
