# What follows is appended to a Python reference, to count the work of a call without a clock.
import sys as mutagrade_sys
from typing import Any as MutagradeAny


def mutagrade_steps(entry: str, most: int, args: tuple[object, ...]) -> int:
    """How many lines, calls and returns the function takes on these arguments, up to `most`."""
    steps = 0

    def count(frame: object, event: str, argument: object) -> MutagradeAny:
        nonlocal steps
        steps += 1
        if steps >= most:
            raise SystemExit
        return count

    function = globals().get(entry) or getattr(globals()["Solution"](), entry)
    mutagrade_sys.settrace(count)
    try:
        function(*args)
    except BaseException:
        return steps
    finally:
        mutagrade_sys.settrace(None)
    return steps


mutagrade_overruns: list[int] = []


def mutagrade_steps_until_overrun(entry: str, most: int, args: tuple[object, ...]) -> int:
    """As `mutagrade_steps`, but once a call has reached its limit, no later one is made."""
    steps = most if mutagrade_overruns else mutagrade_steps(entry, most, args)
    if steps >= most:
        mutagrade_overruns.append(steps)
    return steps
