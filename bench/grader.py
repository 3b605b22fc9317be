"""Runs the `mutagrade` that is on PATH in the working directory, and measures it."""

from __future__ import annotations

import json
import os
import resource
import shutil
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

CASE = "backward-euler"


@dataclass
class Measurement:
    """One run of a grader over some samples."""

    seconds: float
    # For each sample, whether it passed.
    passed: list[bool]
    # The peak memory, which is measured for mutagrade alone.
    peak_mb: int = 0


def run(*args: str) -> str:
    """Runs mutagrade, and returns what it printed. A failing submission is not an error."""
    done = subprocess.run(["mutagrade", *args], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def clear_cache_and_results() -> None:
    shutil.rmtree("cache", ignore_errors=True)
    shutil.rmtree("results", ignore_errors=True)
    # Writing these changes to disk must not slow the next measurement.
    os.sync()


def sample_line(language: str, source: str) -> str:
    return json.dumps({"task_id": CASE, "language": language, "solution": source}) + "\n"


def peak_memory_mb(pid: int) -> int:
    """A process's peak memory so far. Raises OSError or IndexError once the process has ended."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024


def cpu_seconds_of_children() -> float:
    """The CPU time of every process that this one has waited for, with their own children."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def open_descriptors(pid: int) -> int:
    return len(os.listdir(f"/proc/{pid}/fd"))


class MemoryWatcher(threading.Thread):
    """A thread that keeps reading a process's peak memory until the process ends."""

    def __init__(self, pid: int) -> None:
        super().__init__()
        self.pid = pid
        self.peak_mb = 0

    def run(self) -> None:
        while True:
            try:
                self.peak_mb = peak_memory_mb(self.pid)
            except (OSError, IndexError):
                return
            time.sleep(0.05)


def measure(*args: str) -> Measurement:
    """Measures the time and the memory of one command, which must succeed."""
    start = time.perf_counter()
    process = subprocess.Popen(["mutagrade", *args], stdout=subprocess.DEVNULL)
    watcher = MemoryWatcher(process.pid)
    watcher.start()
    exit_code = process.wait()
    seconds = time.perf_counter() - start
    assert exit_code == 0, f"mutagrade {' '.join(args)} exited {exit_code}"
    return Measurement(seconds, [], watcher.peak_mb)


def grade(jobs: int, *args: str, cold: bool = True) -> Measurement:
    """Measures `mutagrade grade`. A cold run starts with no cache and no earlier results."""
    if cold:
        clear_cache_and_results()
    measurement = measure("grade", f"--jobs={jobs}", *args)
    with open("results/results.jsonl") as records:
        measurement.passed = [json.loads(line)["verdict"] == "pass" for line in records]
    return measurement


class Stream:
    """A `mutagrade stream` process that started with a cold cache and is ready for samples."""

    def __init__(self, jobs: int) -> None:
        clear_cache_and_results()
        command = ["mutagrade", "stream", "--visible-only", f"--case={CASE}", f"--jobs={jobs}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # The first answer waits for the case to be verified, which no measurement should include.
        self.send([sample_line("python", "")])

    def send(self, lines: list[str]) -> list[float]:
        """Sends sample lines together, and returns the seconds until each record came."""
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        self.process.stdin.write("".join(lines).encode())
        self.process.stdin.flush()
        waits = []
        for _ in lines:
            if b'"verdict"' in self.process.stdout.readline():
                waits.append(time.perf_counter() - start)
        return waits

    def close(self) -> None:
        """Closes the process's input, and waits for the process to end."""
        self.process.communicate()
