"""Running a compiler, and what differs between systems in doing so."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from .case import LIMITS, CannotTell, Refused

LIBRARY = {"win32": "answer.dll", "darwin": "answer.dylib"}.get(sys.platform, "answer.so")
LINES_SHOWN = 30


class Compilation(NamedTuple):
    succeeded: bool
    log: str


def run(command: list[str], folder: Path) -> Compilation:
    # The log is a file, since a pipe would be held open by what a stopped compiler has started.
    log = folder / "compiler.log"
    seconds = max(60, 4 * LIMITS["compile_ms"] / 1000)
    with open(log, "wb") as output:
        try:
            status = subprocess.call(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise CannotTell(f"{command[0]} did not finish in {seconds:.0f} s") from None
    return Compilation(status == 0, log.read_text("utf-8", "replace"))


def start_of(log: str) -> str:
    # gcc remarks on the flags that are meant for clang.
    lines = [line for line in log.strip().splitlines() if "command-line option" not in line]
    return "\n".join(lines[:LINES_SHOWN])


def does_not_compile(log: str) -> Refused:
    return Refused(f"the file does not compile.\n\n{start_of(log)}")


def doubts_about(names: set[str]) -> list[str]:
    """What to say of code that has these names, which the sandbox might stop."""
    if not names:
        return []
    used = ", ".join(sorted(names))
    return [f"it uses {used} outside main, and grading allows no files, processes or network"]
