"""Putting a solver's exceptions into words."""

from __future__ import annotations

import builtins
import traceback
from types import FrameType, TracebackType

from .channel import MEMORY, give_up

FRAMES_SHOWN = 8
# The files of the frames that are the grader's, or the import system's.
UNSHOWN_FILES = (
    "<grader>",
    "<frozen importlib._bootstrap>",
    "<frozen importlib._bootstrap_external>",
)
BUILTIN_ERRORS = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}
FRAME_TEXTS: dict[tuple[str, str, int], str] = {}


def describe(error: BaseException) -> str:
    """The submitter's own traceback. Running out of memory ends the worker instead."""
    if isinstance(error, MemoryError):
        give_up(MEMORY)
    lines = [frame_text(at.tb_frame, at.tb_lineno) for at in last_frames(error)]
    last = [line[:1000] for line in traceback.format_exception_only(type(error), error)]
    return "".join(["Traceback (most recent call last):\n", *lines, *last]).rstrip()


def last_frames(error: BaseException) -> list[TracebackType]:
    """The end of a traceback. It may be very long, and a line's number is costly to look up."""
    entries = []
    at = error.__traceback__
    while at is not None:
        entries.append(at)
        at = at.tb_next
    shown: list[TracebackType] = []
    while entries and len(shown) < FRAMES_SHOWN:
        at = entries.pop()
        if at.tb_frame.f_code.co_filename not in UNSHOWN_FILES:
            shown.insert(0, at)
    return shown


def summary(error: BaseException) -> str:
    """An exception's class and the start of its message, on one line."""
    try:
        message = str(error).strip().partition("\n")[0]
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message:.200}" if message else type(error).__name__


def class_names(error: BaseException) -> str:
    """The names that an exception can be expected by, with spaces between them.

    A builtin's name, or an alias such as `IOError`, counts only for that very class.
    """
    bases = type(error).__mro__
    names = [name for name, kind in BUILTIN_ERRORS.items() if issubclass(type(error), kind)]
    names += [
        kind.__name__
        for kind in bases
        if kind.__name__.isidentifier() and kind.__name__ not in BUILTIN_ERRORS
    ]
    return " ".join(names)


def frame_text(frame: FrameType, line: int) -> str:
    """One frame of a traceback. It is kept, since a solver tends to raise at the same place."""
    place = (frame.f_code.co_filename, frame.f_code.co_name, line)
    if place not in FRAME_TEXTS:
        FRAME_TEXTS[place] = traceback.StackSummary.extract(iter([(frame, line)])).format()[0]
    return FRAME_TEXTS[place]
