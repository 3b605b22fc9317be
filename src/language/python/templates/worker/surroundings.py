"""What a solver finds around it: fixed chance, and stand-ins for what the sandbox lacks.

None of this protects anything. Code that goes round a stand-in meets the sandbox itself.
"""

from __future__ import annotations

import _posixsubprocess
import _random
import _thread
import builtins
import io
import os
import sys
import time
from typing import Any, Callable

from .channel import IMPORTING, RECURSIVE, STUCK, give_up, tell

RECURSION_LIMIT = 20_000
# Python's own limit, which holds on the author's machine unless the code sets another.
USUAL_RECURSION_LIMIT = 1000
# After this many runaway calls, the limit falls to the first of those two, and to the second.
MOST_RUNAWAYS, MOST_RUNAWAYS_IN_A_ROW = 3, 10
# A script that has asked for input this often, or slept this long, will never stop.
MOST_READS, MOST_SECONDS_ASLEEP = 200, 10.0
WAITS_FOR_INPUT, STARTS_A_PROCESS = "waits for input", "starts a process"
# The modules that start a program only to learn about the machine, and can do without.
INQUIRERS = ("platform", "uuid", "ctypes.util", "matplotlib.font_manager")
# What a solver gets in place of the system's random bytes.
ENTROPY = _random.Random(0)

IMPORT_SYSTEM: Any = sys.modules["_frozen_importlib"]
real_import = IMPORT_SYSTEM._find_and_load
real_input, real_sleep, real_exit = input, time.sleep, os._exit
real_set_recursion_limit = sys.setrecursionlimit


class State:
    """What the stand-ins go by, and what they have seen."""

    is_loading = False
    # Whether an installed module is being imported.
    is_importing = False
    # The modules and packages that are the submitter's, the case's or the grader's.
    own_modules = {__name__.partition(".")[0]}
    # What the script last did that cannot be done here, even if it caught the error.
    refused = ""
    reads = 0
    seconds_asleep = 0.0
    wanted_recursion_limit = RECURSION_LIMIT
    # The most that the code may raise the recursion limit to, if there is a most.
    recursion_cap: int | None = None


def fixed_urandom(size: int) -> bytes:
    """Stands in for `os.urandom`."""
    return ENTROPY.getrandbits(8 * size).to_bytes(size, "little")


class SeededRandom(_random.Random):
    """The base of `random.Random`. With no seed it takes one from `ENTROPY`, not the system."""

    def seed(self, seed: object = None, /) -> None:
        super().seed(ENTROPY.getrandbits(128) if seed is None else seed)


def read_line(prompt: object = "", /) -> str:
    """Stands in for `input`, to notice a script that asks for some, or keeps on asking."""
    try:
        return real_input(prompt)
    except EOFError:
        if State.is_loading:
            State.refused = WAITS_FOR_INPUT
            State.reads += 1
            if State.reads > MOST_READS:
                give_up(STUCK, WAITS_FOR_INPUT)
        raise


def sleep(seconds: float, /) -> None:
    """Stands in for `time.sleep`. A script's pauses are only counted, unless it has threads."""
    if not State.is_loading or State.is_importing or _thread._count() or seconds < 0:
        return real_sleep(seconds)
    State.seconds_asleep += seconds
    if State.seconds_asleep > MOST_SECONDS_ASLEEP:
        give_up(STUCK, f"sleeps for over {MOST_SECONDS_ASLEEP:.0f} s")


def exit_at_once(status: int) -> None:
    """Stands in for `os._exit`, which ends a script as any other exit does."""
    if State.is_loading:
        raise SystemExit(status)
    real_exit(status)


def refusing(start_process: Callable[..., object]) -> Callable[..., object]:
    """A stand-in that raises an error for a script or a library, which may then carry on.

    For a solver's function it makes the real call, and the sandbox ends the worker.
    """

    def stand_in(*args: object, **options: object) -> object:
        if not State.is_importing and not is_an_inquiry():
            if not State.is_loading:
                return start_process(*args, **options)
            State.refused = STARTS_A_PROCESS
        raise PermissionError("no process can be started here")

    return stand_in


def is_an_inquiry() -> bool:
    """Whether one of `INQUIRERS` is among the callers."""
    frame: Any = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") not in INQUIRERS:
        frame = frame.f_back
    return frame is not None


def find_and_load(name: str, *rest: object) -> object:
    """Stands in for the step that imports a module for the first time, and tells the grader."""
    if State.is_importing or name in sys.modules or name.partition(".")[0] in State.own_modules:
        return real_import(name, *rest)
    tell(IMPORTING, name)
    State.is_importing = True
    try:
        return real_import(name, *rest)
    finally:
        State.is_importing = False


def set_recursion_limit(limit: int, /) -> None:
    """Stands in for `sys.setrecursionlimit`."""
    if limit > sys.getrecursionlimit() and State.recursion_cap is None:
        tell(RECURSIVE)
    real_set_recursion_limit(min(limit, State.recursion_cap or limit))
    State.wanted_recursion_limit = limit


def cap_recursion(cap: int) -> None:
    """Keeps recursion from going deeper than `cap`, whatever the code asks for."""
    State.recursion_cap = cap
    real_set_recursion_limit(min(State.wanted_recursion_limit, cap))


class Runaways:
    """Counts the calls that recurse too deep, and lowers the limit so that more fail quickly."""

    def __init__(self) -> None:
        self.in_all = 0
        self.in_a_row = 0
        self.cap = State.recursion_cap or RECURSION_LIMIT

    def add(self) -> None:
        self.in_all += 1
        self.in_a_row += 1
        if self.in_a_row >= MOST_RUNAWAYS_IN_A_ROW:
            cap_recursion(USUAL_RECURSION_LIMIT)
        elif self.in_all >= MOST_RUNAWAYS:
            cap_recursion(self.cap)

    def end_row(self) -> None:
        if self.in_a_row >= MOST_RUNAWAYS_IN_A_ROW:
            cap_recursion(self.cap)
        self.in_a_row = 0


def reopen_stdout() -> None:
    """Makes `sys.stdout` take its descriptor for a pipe, as it will be in each worker."""
    ends = os.pipe()
    os.dup2(ends[1], 1)
    stream = open(1, "w", encoding="utf-8", errors="backslashreplace", closefd=False)
    vars(sys).update(stdout=stream, __stdout__=stream)
    for end in ends:
        os.close(end)


def unbuffer_stdout() -> None:
    """Makes `sys.stdout` write at once, so that nothing is lost when the worker is killed."""
    raw = io.FileIO(1, "w", closefd=False)
    stream = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
    vars(sys).update(stdout=stream, __stdout__=stream)


def install() -> None:
    """Puts all of this in place, once for every worker."""
    # With these, `random`, `secrets` and NumPy's generators give the same numbers in every worker.
    vars(os)["urandom"] = fixed_urandom
    vars(_random)["Random"] = SeededRandom
    reopen_stdout()
    vars(builtins)["input"] = read_line
    vars(time)["sleep"] = sleep
    vars(os).update(_exit=exit_at_once, getlogin=lambda: os.environ.get("USER", ""))
    for name in ("system", "fork", "posix_spawn", "posix_spawnp"):
        vars(os)[name] = refusing(vars(os)[name])
    vars(_posixsubprocess)["fork_exec"] = refusing(_posixsubprocess.fork_exec)
    real_set_recursion_limit(RECURSION_LIMIT)
    vars(sys)["setrecursionlimit"] = set_recursion_limit
    IMPORT_SYSTEM._find_and_load = find_and_load
