# What follows is appended to a case's inputs.py, whose `valid` and `draw` it calls.
import functools as mutagrade_functools
import math
import random as mutagrade_random
import re
import sys as mutagrade_sys
from types import CodeType as MutagradeCode
from typing import Any as MutagradeAny


@mutagrade_functools.cache
def mutagrade_compiled(condition: str) -> MutagradeCode:
    return compile(f"({condition}\n)", "requires", "eval")


def mutagrade_broken_condition(
    names: list[str], conditions: list[str], args: tuple[object, ...], steps_left: int
) -> "tuple[int, str] | None":
    """The index of the first condition that does not hold, and any error that it raised.

    Unless `steps_left` is 0, the conditions may run only that many lines.
    """

    def count(frame: object, event: str, argument: object) -> MutagradeAny:
        nonlocal steps_left
        steps_left -= 1
        if steps_left == 0:
            raise TimeoutError("it does not end")
        return count

    scope = {"math": math, "re": re, **globals(), "mutagrade_args": args, **dict(zip(names, args))}
    for index, condition in enumerate(conditions):
        try:
            compiled = mutagrade_compiled(condition)
            mutagrade_sys.settrace(count if steps_left else None)
            if not eval(compiled, scope):
                return index, ""
        except Exception as error:
            return index, f"{type(error).__name__}: {error}"[:200].removesuffix(": ")
        finally:
            mutagrade_sys.settrace(None)
    return None


def mutagrade_draw(seed: int) -> object:
    return globals()["draw"](mutagrade_random.Random(seed))
