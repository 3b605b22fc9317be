"""The command: builds the answer, runs and judges each fixture, and prints the verdict."""

from __future__ import annotations

import argparse
import base64
import io
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from worker.settings import FILE
from worker.values import decode, encode

from . import c_build, python_build, rule, rust_build
from .case import ARGS, CASE, ENTRY, LIMITS, CannotTell, Refused
from .source import extension_of
from .supervisor import Observation, Program, Supervisor

FAILURES_SHOWN = 3
WIDTH = 300
MOST_LINES = 12
NOT_CHECKED = "Grading may also run hidden fixtures, in a sandbox on another machine."


class Failure(NamedTuple):
    call: str
    why: str
    printed: str


def main(script: str) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    parser = argparse.ArgumentParser(description=f"Runs the visible fixtures of {CASE['id']}.")
    parser.add_argument("file", type=Path, help="your answer: .py, .ipynb, .rs, .c or .cpp")
    parser.add_argument("--all", action="store_true", help="show every failure")
    options = parser.parse_args()

    folder = Path(tempfile.mkdtemp(prefix="selftest-"))
    notes: list[str] = []
    try:
        program = build(options.file.absolute(), folder, notes)
        failures = run_fixtures(program, Supervisor(script, folder, notes))
        status, text = verdict(failures, program.doubts, options.all)
    except Refused as why:
        status, text = 1, f"FAIL: {why}"
    except (CannotTell, OSError) as why:
        status, text = 2, f"CANNOT TELL: {why}"
    except KeyboardInterrupt:
        status, text = 2, "CANNOT TELL: interrupted"
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    for note in dict.fromkeys(notes):
        text += f"\nNote: {note}"
    for extension in ("py", "rs", "cpp", "c"):
        text = text.replace(f"{Path(FILE).stem}.{extension}", options.file.name)
    # What an answer prints must not steer the terminal.
    print("".join(it if it.isprintable() or it in "\n\t" else "?" for it in text))
    return status


def build(file: Path, folder: Path, notes: list[str]) -> Program:
    if not file.is_file():
        raise CannotTell(f"there is no file {file}")
    extension = extension_of(file)
    language = "python" if extension == "ipynb" else CASE["extensions"].get(extension)
    if language is None:
        raise CannotTell(f"{file.name} is not a .py, .ipynb, .rs, .c or .cpp file")
    if language not in CASE["languages"]:
        raise Refused("this case can be answered only in Python")
    if language == "python":
        return python_build.build(file, notes)
    if language == "rust":
        return rust_build.build(file, folder)
    return c_build.build(file, language, folder)


def value_of(encoded: str) -> Any:
    return decode(base64.b64decode(encoded), 0)[0]


def run_fixtures(program: Program, supervisor: Supervisor) -> list[Failure]:
    fixtures = CASE["fixtures"]
    calls = [fixture["lowered_args" if program.library else "args"] for fixture in fixtures]
    observations = supervisor.run(program, calls)
    # Why each fixture fails, by its place.
    reasons: dict[int, str] = {}
    # The results that the case's checker must judge, by their fixtures' places.
    undecided: dict[int, Any] = {}
    for at, (fixture, seen) in enumerate(zip(fixtures, observations)):
        if "raises" in fixture:
            if not seen.is_error(fixture["raises"]):
                gave = seen.problem or f"returned {shown(seen.value)}"
                reasons[at] = f"expected the error {fixture['raises']}\n{gave}"
            continue
        if seen.problem:
            reasons[at] = seen.problem
            continue
        expected = value_of(fixture["expected"])
        try:
            actual = rule.conform_result(seen.value, is_native=bool(program.library))
        except rule.Unfit as why:
            reasons[at] = f"expected {shown(expected)}\nreturned {shown(seen.value)}: {why}"
            continue
        if CASE["checker"] is None:
            if not rule.matches(actual, expected):
                reasons[at] = f"expected {shown(expected)}\nreturned {shown(actual)}"
        elif repr(actual) != repr(expected):
            undecided[at] = actual
    reasons.update(ask_the_checker(undecided, supervisor))

    failures = []
    # A fixture that was not run has nothing to show, so it comes last.
    for at in sorted(reasons, key=lambda at: (observations[at].is_unrun, len(call_text(at)), at)):
        failures.append(Failure(call_text(at), reasons[at], observations[at].printed))
    return failures


def call_text(at: int) -> str:
    args = value_of(CASE["fixtures"][at]["args"])
    return f"{ENTRY}({', '.join(shown(args[place]) for place in range(len(ARGS.parts)))})"


def ask_the_checker(results: dict[int, Any], supervisor: Supervisor) -> dict[int, str]:
    """The reason for each result that the checker refuses."""
    if not results:
        return {}
    calls = []
    for at, actual in results.items():
        fixture = CASE["fixtures"][at]
        question = (list(value_of(fixture["args"])), actual, value_of(fixture["expected"]))
        calls.append(base64.b64encode(encode(question)[1:]).decode())
    code = python_build.for_the_worker(CASE["checker"], {}, "")
    checker = Program(code=code, entry="accepts", arguments=3, limits=CASE["checker_limits"])
    try:
        rulings: list[Observation] = supervisor.run(checker, calls)
    except Refused as why:
        raise CannotTell(f"the case's checker does not load here: {why}") from None
    reasons = {}
    for (at, actual), ruling in zip(results.items(), rulings):
        if "ModuleNotFoundError" in (ruling.classes or []):
            raise CannotTell(f"the case's checker does not run here: {ruling.problem}")
        if ruling.value is not True:
            reason = ruling.value if isinstance(ruling.value, str) else "the checker refuses it"
            reasons[at] = f"returned {shown(actual)}: {reason}"
    return reasons


def verdict(failures: list[Failure], doubts: list[str], shows_all: bool) -> tuple[int, str]:
    """The exit code, and what to print."""
    total = len(CASE["fixtures"])
    count = f"{total - len(failures)} of {total} visible fixtures of {CASE['id']} pass"
    if not failures and doubts:
        return 2, f"CANNOT TELL: {count} here, but {'; and '.join(doubts)}."
    if not failures:
        limits = f"{LIMITS['cpu_ms']} ms and {LIMITS['memory_mb']} MB"
        return 0, f"PASS: {count}, each within {limits}.\n{NOT_CHECKED}"
    lines = [f"FAIL: {count}."]
    for failure in failures if shows_all else failures[:FAILURES_SHOWN]:
        lines += ["", failure.call, *indented(failure.why, "  ")]
        if failure.printed.strip():
            lines += ["  printed:", *indented(failure.printed, "  | ")]
    if not shows_all and len(failures) > FAILURES_SHOWN:
        lines += ["", f"--all shows the other {len(failures) - FAILURES_SHOWN}."]
    return 1, "\n".join(lines)


def shown(value: object) -> str:
    return shortened(repr(value))


def shortened(text: str) -> str:
    return text if len(text) <= WIDTH else text[:WIDTH] + "..."


def indented(text: str, margin: str) -> list[str]:
    """The last lines of a text, each after the margin."""
    lines = text.strip("\r\n").splitlines()
    if len(lines) > MOST_LINES:
        lines = ["...", *lines[-MOST_LINES:]]
    return [margin + shortened(line) for line in lines]
