"""Running calls in child processes, so that a crash or a hang costs only its own fixture.

A child writes its responses to one file, and all that the answer prints goes to another.
"""

from __future__ import annotations

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from worker.values import decode

from worker import channel

from . import tags
from .case import ARGS, CASE, ENTRY, LIMITS, CannotTell, Refused

MOST_TIMEOUTS = 2
MOST_SKIPS = 100
MOST_BYTES_PRINTED = 256 << 20
BYTES_SHOWN = 2000
# What loading can end with that no skipped statement would mend.
REFUSALS = (channel.UNPARSABLE, channel.CRASH, channel.NO_SOLVE, channel.UNDEFINED)
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "RUST_BACKTRACE": "0",
}
# With these, glibc and macOS fill what malloc returns with a pattern, as the grader does.
FILLED_MEMORY = {
    "GLIBC_TUNABLES": "glibc.malloc.perturb=1:glibc.malloc.tcache_count=0",
    "MallocPreScribble": "1",
}


@dataclass
class Program:
    """What a child loads: either Python `code`, or a `library` that exports `entry`."""

    code: str = ""
    library: str = ""
    # The folder of the compiler, where Windows finds the libraries that `library` needs.
    compiler_folder: str = ""
    entry: str = ENTRY
    arguments: int = len(ARGS.parts)
    limits: dict[str, int] = field(default_factory=LIMITS.copy)
    # Why grading might fail it even if every fixture passes here.
    doubts: list[str] = field(default_factory=list)


class Observation(NamedTuple):
    """What one call gave."""

    value: Any = None
    # What went wrong. It is empty if the call returned a value.
    problem: str = ""
    # The names that an error can be expected by. Outside Python it is empty, and any will do.
    classes: list[str] | None = None
    printed: str = ""
    is_unrun: bool = False

    def is_error(self, name: str) -> bool:
        if self.classes is None:
            return False
        return not self.classes or name.rpartition(".")[2] in self.classes


@dataclass
class Life:
    """All that one child said."""

    has_loaded: bool = False
    # The place of the last statement that a script began.
    place: str = ""
    observations: list[Observation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The tag and the words of what ended it before its last call.
    ending: bytes = b""
    why: str = ""
    # How much of what it printed belongs to loading, and to the calls that have ended.
    bytes_claimed: int = 0


class Supervisor:
    def __init__(self, script: str, folder: Path, notes: list[str]) -> None:
        self.script = script
        self.folder = folder
        self.notes = notes
        if sys.platform == "win32":
            # A child that crashes must not open a dialog.
            ctypes.windll.kernel32.SetErrorMode(0x8003)

    def run(self, program: Program, calls: list[str]) -> list[Observation]:
        plan: dict[str, Any] = {}
        observations: list[Observation] = []
        timeouts = 0
        while len(observations) < len(calls) and timeouts < MOST_TIMEOUTS:
            life = self.run_child(program, plan, calls[len(observations) :])
            if not life.has_loaded and not program.library and plan_around(life, plan):
                continue
            self.notes += life.notes
            if not life.has_loaded:
                raise refusal(life, program)
            observations += life.observations
            if len(observations) < len(calls):
                printed = self.printed(life.bytes_claimed, None)
                observations.append(Observation(problem=life.why, printed=printed))
                timeouts += life.ending == channel.SLOW
        unrun = Observation(problem="not run, after two timeouts", is_unrun=True)
        return observations + [unrun] * (len(calls) - len(observations))

    def run_child(self, program: Program, plan: dict[str, Any], calls: list[str]) -> Life:
        job, responses = self.folder / "job.json", self.folder / "responses"
        job.write_text(json.dumps({**vars(program), "plan": plan, "calls": calls}), "utf-8")
        (self.folder / "code").write_bytes(program.code.encode(errors="replace"))
        responses.write_bytes(b"")
        # As in grading, the answer finds no files around it.
        empty = self.folder / "empty"
        empty.mkdir(exist_ok=True)
        with open(self.folder / "printed", "wb") as printed:
            child = subprocess.Popen(
                [sys.executable, "-B", "-Xutf8", self.script, "--child", str(job)],
                cwd=empty,
                env={**os.environ, **ENVIRONMENT, **(FILLED_MEMORY if program.library else {})},
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.STDOUT,
            )
        try:
            status = self.wait_for(child, program)
        finally:
            child.kill()
            child.wait()
        life = self.read_responses(responses.read_bytes())
        if status is None:
            life.ending, life.why = channel.SLOW, "did not finish in time"
        elif not life.ending:
            life.why = ending_in_words(status)
            if not responses.stat().st_size:
                raise CannotTell(f"a second Python {life.why}\n{self.printed(0, None)}")
        return life

    def wait_for(self, child: subprocess.Popen[bytes], program: Program) -> int | None:
        """The child's exit code, or None if it has to be stopped.

        A child keeps its own time. This is for one that cannot, as in a long `10 ** 10 ** 10`.
        """
        patience = 10 + (3 * program.limits["cpu_ms"] + program.limits["load_ms"]) / 1000
        said, deadline = 0, time.monotonic() + patience
        while time.monotonic() < deadline:
            try:
                return child.wait(0.05)
            except subprocess.TimeoutExpired:
                size = (self.folder / "responses").stat().st_size
            if size > said:
                said, deadline = size, time.monotonic() + patience
            if (self.folder / "printed").stat().st_size > MOST_BYTES_PRINTED:
                break
        return None

    def read_responses(self, data: bytes) -> Life:
        life = Life()
        printed = ""
        at = 0
        while at + 4 < len(data) and not life.ending:
            end = at + 4 + channel.U32.unpack_from(data, at)[0]
            if end > len(data):
                break
            tag, body, at = data[at + 4 : at + 5], data[at + 5 : end], end
            text = body.decode(errors="replace")
            if tag == tags.PRINTED:
                printed = self.printed(life.bytes_claimed, int(text))
                life.bytes_claimed = int(text)
            elif tag == tags.LOADED:
                life.has_loaded = True
            elif tag == tags.VALUE:
                life.observations.append(Observation(decode(body, 0)[0], printed=printed))
            elif tag == tags.UNFIT:
                life.observations.append(Observation(problem=text, printed=printed))
            elif tag == tags.ERROR:
                classes, _, problem = text.partition("\n")
                life.observations.append(Observation(None, problem, classes.split(), printed))
            elif tag == channel.STEP:
                life.place = text
            elif tag in (channel.NOTE, channel.FOR_A_PERSON, channel.IF_IT_FAILS):
                life.notes.append(text)
            elif tag.isupper():
                life.ending = tag
                life.why = "ran out of memory" if tag == channel.MEMORY else text
        return life

    def printed(self, start: int, end: int | None) -> str:
        """The last of what the child printed between two offsets."""
        with open(self.folder / "printed", "rb") as file:
            end = file.seek(0, os.SEEK_END) if end is None else end
            start = file.seek(max(start, end - BYTES_SHOWN))
            return file.read(max(0, end - start)).decode(errors="replace")


def plan_around(life: Life, plan: dict[str, Any]) -> bool:
    """Changes a script's plan so that the next child may load it, and says whether it could."""
    if life.ending in (*REFUSALS, channel.INDISPENSABLE):
        return False
    if not plan:
        plan.update(is_stepwise=True, skips={})
        return True
    if not life.place or life.place in plan["skips"] or len(plan["skips"]) >= MOST_SKIPS:
        return False
    plan["skips"][life.place] = life.why
    return True


def refusal(life: Life, program: Program) -> Exception:
    """What to say of a program that did not load."""
    if life.ending == tags.UNLOADABLE:
        return CannotTell(
            f"Python cannot load what the compiler built: {life.why}\n"
            "Both must be for the same kind of processor, and both 64-bit."
        )
    if life.ending == channel.UNPARSABLE:
        return Refused(f"the file does not compile.\n\n{life.why.rstrip()}")
    if life.ending in (channel.UNDEFINED, channel.NO_SOLVE):
        return Refused(cannot_be_called("python"))
    if life.ending == channel.INDISPENSABLE:
        return Refused(f"the statement at {life.why} defines {program.entry}, and cannot run.")
    return Refused(f"the file failed while it was loading.\n\n{life.why}")


def cannot_be_called(language: str) -> str:
    declaration = CASE["languages"][language]["declaration"]
    return f"the file has no {ENTRY} that suits the case. Declare it as:\n\n{declaration}"


def ending_in_words(status: int) -> str:
    if status < 0:
        return f"crashed: {signal.strsignal(-status) or status}"
    if status > 0xC0000000:
        return f"crashed with the code {status:#X}"
    return f"exited with the status {status}"
