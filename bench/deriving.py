"""Measures `derive` on HumanEval, and then `stream` on the suite that it wrote."""

from __future__ import annotations

import json
import os
import subprocess
import time
from pathlib import Path

import grader

TASKS = "HumanEval.jsonl.gz"
# Short references yield fewer, so this is more than an even share of 3,000.
BUGS_PER_CASE = 40


def print_costs(data: Path, jobs: int) -> None:
    os.mkdir("humaneval")
    Path("humaneval/grader.toml").touch()
    grader.run("import", "--suite=humaneval", str(data / TASKS))
    grader.clear_cache_and_results()

    cpu_before = grader.cpu_seconds_of_children()
    options = [f"--count={BUGS_PER_CASE}", "--edits=2", "--seed=1"]
    start = time.perf_counter()
    grader.run("derive", "--suite=humaneval", "derived", *options)
    seconds = time.perf_counter() - start
    broken = sorted(Path("derived/reference").glob("*/broken.py"))
    distinct = len({path.read_text() for path in broken})
    print(
        f"derive on HumanEval, two edits: {distinct} distinct tasks in {seconds:.0f} s, "
        f"{grader.cpu_seconds_of_children() - cpu_before:.0f} CPU s"
    )
    print_stream_costs(Path("derived"), jobs)


def print_stream_costs(suite: Path, jobs: int) -> None:
    """Starts `stream` with a cold cache, and sends each case's broken code and its repair."""
    grader.clear_cache_and_results()
    command = ["mutagrade", "stream", f"--suite={suite}", f"--jobs={jobs}"]
    start = time.perf_counter()
    answered_after = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as stream:
        assert stream.stdin and stream.stdout
        for folder in sorted(suite.glob("reference/*")):
            for name in ["broken.py", "fixed.py"]:
                sample = {"task_id": folder.name, "solution": (folder / name).read_text()}
                stream.stdin.write(json.dumps(sample).encode() + b"\n")
                stream.stdin.flush()
                verdict = json.loads(stream.stdout.readline())["verdict"]
                answered_after.append(time.perf_counter() - start)
                assert (verdict == "pass") == (name == "fixed.py"), f"{folder / name}: {verdict}"
        peak_mb = grader.peak_memory_mb(stream.pid)
    print(
        f"stream on those: first answer after {answered_after[0]:.1f} s, "
        f"two samples for every task in {answered_after[-1]:.0f} s, peak {peak_mb} MB"
    )
