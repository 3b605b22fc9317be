"""Measures mutagrade on HumanEvalPack in Rust and C++, beside an executable for each sample.

The data's folder has `humanevalpack-{rust,cpp}.jsonl.gz`. A task's samples
are its canonical and its buggy solution in turn, and a comment makes each distinct. The baseline
runs that code outside mutagrade's sandbox.
"""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import grader
from baselines import COMPILERS, succeeds
from public import read_lines
from samples import EXTENSIONS

SAMPLES_PER_TASK = 10
# As the imported cases allow for a call.
SECONDS_TO_RUN = 3
# Every Rust task imports these crates, and few use them.
ABSENT_CRATES = re.compile(r"^use (rand|regex|md5)\b.*\n", re.MULTILINE)
Task = dict[str, Any]


def solution(task: Task, number: int) -> str:
    body = task["buggy_solution" if number % 2 else "canonical_solution"]
    return f"{ABSENT_CRATES.sub('', task['declaration'])}{body}\n// sample {number}\n"


def passes_its_tests(language: str, program: str) -> bool:
    """Builds a solution with its task's own tests, and runs them."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"sample.{EXTENSIONS[language]}")
        source.write_text(program)
        options = ["--test"] if language == "rust" else []
        if not succeeds([*COMPILERS[language], *options, str(source), "-o", f"{folder}/sample"]):
            return False
        # Some buggy solutions fill the memory in an endless loop.
        return succeeds(
            ["prlimit", f"--data={512 << 20}", "timeout", str(SECONDS_TO_RUN), f"{folder}/sample"]
        )


def import_tasks(language: str, tasks: list[Task]) -> list[Task]:
    """Makes a suite of these tasks, and gives those that became cases."""
    suite = Path(f"pack-{language}")
    suite.mkdir()
    (suite / "grader.toml").touch()
    Path("tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    # The exit code is 2 if any task is left out.
    subprocess.run(["mutagrade", "import", f"--suite={suite}", "tasks.jsonl"], capture_output=True)
    contracts = "".join(path.read_text() for path in suite.glob("contracts/*/contract.toml"))
    return [task for task in tasks if f'"{task["task_id"]}"' in contracts]


def print_language(language: str, data: Path, jobs: int, scale: float) -> None:
    tasks = read_lines(data / f"humanevalpack-{language}.jsonl.gz")[:: round(1 / min(scale, 1))]
    # The baseline has no crates, which the tests of a few tasks need.
    tasks = [task for task in tasks if "rand::" not in task["test"]]
    grader.clear_cache_and_results()
    lines = []
    programs = []
    for task in import_tasks(language, tasks):
        for number in range(SAMPLES_PER_TASK):
            code = solution(task, number)
            lines.append({"task_id": task["task_id"], "language": language, "solution": code})
            programs.append(code + task["test"])
    Path("samples.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))

    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        theirs = list(pool.map(partial(passes_its_tests, language), programs))
    baseline = time.perf_counter() - start
    options = [f"--suite=pack-{language}", "--out=results", "--first-failure"]
    ours = grader.grade(jobs, "samples.jsonl", *options, cold=False)
    print(
        f"HumanEvalPack in {language}, {len(lines)} samples: baseline {baseline:.1f} s, "
        f"mutagrade {ours.seconds:.1f} s, ratio {baseline / ours.seconds:.2f}"
    )
    differing = [line["task_id"] for line, a, b in zip(lines, ours.passed, theirs) if a != b]
    print(f"  {len(differing)} verdicts differ: {', '.join(sorted(set(differing)))}")


def print_ratios(data: Path, jobs: int, scale: float) -> None:
    for language in ["rust", "cpp"]:
        print_language(language, data, jobs, scale)
