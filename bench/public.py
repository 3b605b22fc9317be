"""Measures mutagrade on HumanEval+ with real samples, beside EvalPlus.

The data's folder has `HumanEvalPlus.jsonl.gz`, and a `samples.jsonl.gz` whose lines each have a
`task_id` and a `completion`. The EvalPlus side runs those samples outside mutagrade's sandbox.
"""

from __future__ import annotations

import copy
import gzip
import json
import multiprocessing
import os
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import grader

TASKS, SAMPLES = "HumanEvalPlus.jsonl.gz", "samples.jsonl.gz"
PARTS = ["base_input", "plus_input"]
# Whether a sample passes the base inputs, and whether it passes them all.
Verdict = tuple[bool, bool]
# Each task by its id. The processes of a pool inherit it.
tasks: dict[str, dict[str, Any]] = {}


def read_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as file:
        return [json.loads(line) for line in file]


def add_expected(task: dict[str, Any]) -> None:
    """Runs the canonical solution on every input, as EvalPlus does before it grades."""
    names: dict[str, Any] = {}
    exec(task["prompt"] + task["canonical_solution"], names)
    for part in PARTS:
        results, seconds = [], []
        for args in copy.deepcopy(task[part]):
            start = time.perf_counter()
            results.append(names[task["entry_point"]](*args))
            seconds.append(time.perf_counter() - start)
        task[f"{part} expected"] = results, seconds


def evalplus_verdict(sample: dict[str, Any]) -> Verdict:
    """It stops at the first failure, so a sample that fails a base input gets no plus input."""
    from evalplus.eval import untrusted_check  # type: ignore[import-not-found]

    task = tasks[sample["task_id"]]
    code = task["prompt"] + sample["completion"]
    for part in PARTS:
        results, seconds = task[f"{part} expected"]
        status, _ = untrusted_check(
            "humaneval", code, task[part], task["entry_point"], results, task["atol"], seconds, True
        )
        if status != "pass":
            return part == "plus_input", False
    return True, True


def own_cpu_seconds(sample: dict[str, Any]) -> float:
    """The CPU time of a passing sample's calls, with no harness around them."""
    task = tasks[sample["task_id"]]
    names: dict[str, Any] = {}
    exec(task["prompt"] + sample["completion"], names)
    inputs = copy.deepcopy([args for part in PARTS for args in task[part]])
    start = time.process_time()
    for args in inputs:
        names[task["entry_point"]](*args)
    return time.process_time() - start


def import_suite(data: Path, folder: str) -> grader.Measurement:
    """Makes a suite of HumanEval+ in a new folder, with an empty cache."""
    grader.clear_cache_and_results()
    os.mkdir(folder)
    Path(folder, "grader.toml").touch()
    return grader.measure("import", f"--suite={folder}", str(data / TASKS))


def grade(data: Path, folder: str, jobs: int, *options: str) -> tuple[float, list[Verdict]]:
    """Grades the samples, and returns the seconds and the verdicts."""
    arguments = [f"--suite={folder}", f"--jobs={jobs}", "--first-failure", *options]
    seconds = grader.measure("grade", str(data / SAMPLES), *arguments).seconds
    with open(Path(folder, "results/results.jsonl")) as file:
        records = [json.loads(line) for line in file]
    passed = [record["verdict"] == "pass" for record in records]
    return seconds, [(it or record["hidden_only"], it) for it, record in zip(passed, records)]


def print_agreement(data: Path, jobs: int) -> None:
    samples = read_lines(data / SAMPLES)
    tasks.update((task["task_id"], task) for task in read_lines(data / TASKS))
    start = time.perf_counter()
    for task in tasks.values():
        add_expected(task)
    expecting = time.perf_counter() - start
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork")) as pool:
        theirs = list(pool.map(evalplus_verdict, samples))
        checking = time.perf_counter() - start - expecting
        passing = [sample for sample, (_, passes) in zip(samples, theirs) if passes]
        own_seconds = sum(pool.map(own_cpu_seconds, passing))
    tasks.clear()

    imported = import_suite(data, "agree")
    print(f"import of HumanEval+: {imported.seconds:.0f} s, peak {imported.peak_mb} MB")
    seconds, ours = grade(data, "agree", jobs)
    cold_seconds, cold = grade(data, "agree", jobs, "--no-cache")
    assert cold == ours, "the verdicts differ without the cache"
    for what, baseline, own in [
        ("references known", checking, seconds),
        ("references run too", expecting + checking, cold_seconds),
    ]:
        print(
            f"HumanEval+, {len(samples)} samples, {what}: EvalPlus {baseline:.1f} s, "
            f"mutagrade {own:.1f} s, ratio {baseline / own:.2f}"
        )
    print(
        f"the passing samples' own calls take {own_seconds:.1f} CPU s, and all of mutagrade's "
        f"{jobs} jobs {jobs * seconds / own_seconds:.2f} times that"
    )
    print(f"base and plus verdicts equal EvalPlus's: {sum(a == b for a, b in zip(ours, theirs))}")
    for sample, own_verdict, their_verdict in zip(samples, ours, theirs):
        if own_verdict != their_verdict:
            print(f"  {name_of(sample)}: EvalPlus {their_verdict}, mutagrade {own_verdict}")


def print_catches(data: Path, jobs: int) -> None:
    """Puts drawn fixtures in the place of the plus inputs, and compares what each set catches."""
    import_suite(data, "beat")
    _, with_plus = grade(data, "beat", jobs)
    for path in Path("beat/contracts").glob("*/hidden.jsonl"):
        path.unlink()
    start = time.perf_counter()
    subprocess.run(["mutagrade", "harden", "--suite=beat"], capture_output=True, check=True)
    seconds = time.perf_counter() - start
    _, with_drawn = grade(data, "beat", jobs)

    caught: list[str] = []
    missed: list[str] = []
    only_drawn: list[str] = []
    for sample, plus, drawn in zip(read_lines(data / SAMPLES), with_plus, with_drawn):
        if plus == (True, False):
            (missed if drawn[1] else caught).append(name_of(sample))
        elif plus[1] and not drawn[1]:
            only_drawn.append(name_of(sample))
    print(f"harden on HumanEval+, {seconds:.0f} s: catches {len(caught)}, misses {len(missed)}")
    print(f"  missed: {', '.join(missed)}")
    print(f"  only drawn fixtures fail these {len(only_drawn)}: {', '.join(only_drawn)}")


def name_of(sample: dict[str, Any]) -> str:
    return f"{sample['task_id']} ({sample.get('model')})"
