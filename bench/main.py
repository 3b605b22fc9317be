"""Runs mutagrade and the usual harnesses side by side, and checks that their verdicts agree."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import baselines
from samples import EXTENSIONS, solvers

T = TypeVar("T")
CASE = "backward-euler"
ORIGINAL = [CASE, "substep-count", "pendulum-degrees", "euler-stability"]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def middling(work: Callable[[], tuple[float, T]]) -> tuple[float, T]:
    """The median of three runs, for work that is too short to even out a machine's noise."""
    return sorted((work() for _ in range(3)), key=lambda run: run[0])[1]


def footprint(pid: int) -> tuple[int, int]:
    """A process's peak memory in MB, and its open descriptors."""
    peak = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
    return int(peak) // 1024, len(os.listdir(f"/proc/{pid}/fd"))


def sample_line(language: str, source: str) -> str:
    return json.dumps({"task_id": CASE, "language": language, "solution": source}) + "\n"


class Bench:
    def __init__(self, home: Path, scale: float, jobs: int) -> None:
        self.home, self.scale, self.jobs = home, scale, jobs
        os.environ["MUTAGRADE_CACHE"] = str(home / "cache")
        os.chdir(home)
        self.run("init", ".")
        Path("solve.h").write_text(self.run("header", CASE))
        lines = Path(f"contracts/{CASE}/fixtures.jsonl").read_text().splitlines()
        self.fixtures = [json.loads(line) for line in lines]

    def run(self, *args: str) -> str:
        done = subprocess.run(["mutagrade", *args], capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    def size(self, full: int) -> int:
        return max(int(full * self.scale), 2 * self.jobs)

    def cool(self) -> None:
        shutil.rmtree("cache", ignore_errors=True)
        shutil.rmtree("results", ignore_errors=True)
        os.sync()

    def grade(self, *args: str, cold: bool = True) -> tuple[float, list[bool], int]:
        """The seconds that `grade` takes, whether each record passed, and its peak memory."""
        if cold:
            self.cool()
        start, peak = time.perf_counter(), 0
        grader = subprocess.Popen(
            ["mutagrade", "grade", f"--jobs={self.jobs}", *args], stdout=subprocess.DEVNULL
        )

        def watch() -> None:
            nonlocal peak
            try:
                while True:
                    peak = footprint(grader.pid)[0]
                    time.sleep(0.05)
            except (OSError, IndexError):
                return

        threading.Thread(target=watch).start()
        assert grader.wait() == 0
        seconds = time.perf_counter() - start
        with open("results/results.jsonl") as records:
            return seconds, [json.loads(line)["verdict"] == "pass" for line in records], peak

    def write_samples(self, language: str, count: int) -> list[str]:
        sources = solvers(language, self.size(count))
        with open("samples.jsonl", "w") as file:
            file.writelines(sample_line(language, source) for source in sources)
        return sources

    def against(
        self, what: str, theirs: tuple[float, list[bool]], *args: str, cold: bool = True
    ) -> None:
        seconds, passed = middling(lambda: self.grade(*args, "--visible-only", cold=cold)[:2])
        assert passed == theirs[1], f"{what}: the verdicts differ"
        rates = [f"{len(passed) / each:.1f}/s" for each in (theirs[0], seconds)]
        print(
            f"{what}, {len(passed)} samples: "
            f"baseline {rates[0]}, mutagrade {rates[1]}, ratio {theirs[0] / seconds:.2f}"
        )

    def compiled(self, language: str, count: int) -> tuple[float, list[bool]]:
        sources = self.write_samples(language, count)
        theirs = timed(
            lambda: baselines.executables(language, sources, self.fixtures, self.home, self.jobs)
        )
        self.against(language, theirs, "samples.jsonl")
        return theirs

    def with_hidden(self, language: str) -> None:
        visible, every = (
            self.grade("samples.jsonl", "--visible-only")[0],
            self.grade("samples.jsonl")[0],
        )
        print(f"{language}, with the hidden fixtures: {every / visible:.2f} times as long")

    def rust(self) -> None:
        self.against("rust, warm cache", self.compiled("rust", 2000), "samples.jsonl", cold=False)
        self.with_hidden("rust")

    def c(self) -> None:
        self.compiled("c", 500)

    def cpp(self) -> None:
        self.compiled("cpp", 400)

    def python(self) -> None:
        sources = self.write_samples("python", 3000)
        self.against(
            "python",
            timed(lambda: baselines.evalplus(sources, self.fixtures, self.jobs)),
            "samples.jsonl",
        )
        self.with_hidden("python")

    def prebuilt(self) -> None:
        def build(source: str) -> bytes:
            with tempfile.TemporaryDirectory() as folder:
                library = Path(folder, "solver.so")
                command = [
                    "gcc",
                    "-O1",
                    "-shared",
                    "-fPIC",
                    "-I.",
                    "-xc",
                    "-",
                    "-lm",
                    "-o",
                    str(library),
                ]
                done = subprocess.run(command, input=source.encode(), capture_output=True)
                return library.read_bytes() if done.returncode == 0 else b""

        with ThreadPoolExecutor(self.jobs) as pool:
            built = [
                library for library in pool.map(build, solvers("c", self.size(200))) if library
            ]
        paths = [self.home / f"libraries/{n:05}/{CASE}.so" for n in range(self.size(5000))]
        for n, path in enumerate(paths):
            path.parent.mkdir(parents=True)
            # The loader ignores what follows a library, but the cache does not.
            path.write_bytes(built[n % len(built)] + str(n).encode())
        Path("cases.h").write_text(baselines.c_checker(self.fixtures))
        subprocess.check_call(
            ["gcc", "-O2", "-I.", Path(__file__).with_name("fork.c"), "-lm", "-o", "fork"]
        )
        forks = partial(baselines.bare_forks, self.home / "fork", paths, self.jobs)
        theirs = middling(lambda: timed(forks))
        self.against("prebuilt", theirs, "libraries", f"--case={CASE}")

    def check(self) -> None:
        self.run("verify", CASE)
        harness, ours, theirs = baselines.rust_main(self.fixtures), [], []
        for source in solvers("rust", 31, seed=1):
            Path(f"{CASE}.rs").write_text(source)
            ours.append(timed(lambda: self.run("check", f"{CASE}.rs"))[0])
            theirs.append(
                timed(partial(baselines.executable, "rust", harness, self.home, source))[0]
            )
        a, b = statistics.median(theirs), statistics.median(ours)
        print(
            f"check, one Rust file, median: "
            f"baseline {a * 1e3:.0f} ms, mutagrade {b * 1e3:.0f} ms, ratio {a / b:.2f}"
        )

    @contextmanager
    def streaming(self) -> Iterator[tuple[int, Callable[[list[str]], list[float]]]]:
        """A `stream` process's id, and a function that sends it lines and gives each one's wait."""
        self.cool()
        command = ["mutagrade", "stream", "--visible-only", f"--case={CASE}", f"--jobs={self.jobs}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as stream:
            pipes: Any = (stream.stdin, stream.stdout)

            def ask(lines: list[str]) -> list[float]:
                start = time.perf_counter()
                pipes[0].write("".join(lines).encode())
                pipes[0].flush()
                return [
                    time.perf_counter() - start
                    for _ in lines
                    if b'"verdict"' in pipes[1].readline()
                ]

            ask([sample_line("python", "")])
            yield stream.pid, ask

    def stream(self) -> None:
        for language, together in [("rust", 1), ("rust", 64), ("python", 1), ("python", 64)]:
            count = self.size(200 if together == 1 else 1024)
            lines = [sample_line(language, source) for source in solvers(language, count)]
            with self.streaming() as (_, ask):
                rounds = [ask(lines[at : at + together]) for at in range(0, count, together)]
            cuts = statistics.quantiles(
                [wait * 1e3 for waits in rounds for wait in waits], n=100, method="inclusive"
            )
            rate = count / sum(max(waits) for waits in rounds)
            print(
                f"stream, {language}, {together} at a time: "
                f"median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, {rate:.0f}/s"
            )

    def scale_up(self) -> None:
        for full in (10_000, 100_000):
            sources = self.write_samples("python", full)
            seconds, _, peak = self.grade("samples.jsonl", "--visible-only")
            report = Path("results/report.html").stat().st_size // 1024
            print(
                f"{len(sources)} Python samples: "
                f"{seconds / len(sources) * 1e3:.2f} ms each, peak {peak} MB, report {report} KB"
            )

    def endurance(self) -> None:
        sources = solvers("python", self.size(100_000))
        with self.streaming() as (pid, ask):
            step = max(len(sources) // 10, 64)
            for at in range(0, len(sources), 64):
                ask([sample_line("python", source) for source in sources[at : at + 64]])
                if at <= step < at + 64 or at + 64 >= len(sources):
                    print(
                        "stream after {} samples: peak {} MB, {} descriptors".format(
                            min(at + 64, len(sources)), *footprint(pid)
                        )
                    )

    def mutate(self) -> None:
        self.cool()
        seconds, report = timed(lambda: json.loads(self.run("mutate", "--json", *ORIGINAL)))
        count = sum(case["mutants"] + case["unbuilt"] for case in report["cases"])
        alone = (
            timed(
                lambda: baselines.executables(
                    "rust", solvers("rust", 60), self.fixtures, self.home, self.jobs
                )
            )[0]
            / 60
        )
        print(
            f"mutate, four cases: {seconds:.1f} s for {count} mutants, "
            f"ratio {alone * count / seconds:.1f} to a rustc executable each"
        )

    def classroom(self) -> None:
        languages = ["rust", "c", "cpp", "python"]
        models = dict(zip(languages, ["ada", "ben", "cleo", "gus"]))
        for n in range(self.size(400)):
            language = languages[n % 4]
            extension, comment = EXTENSIONS[language], "#" if language == "python" else "//"
            Path(f"class/{n}").mkdir(parents=True)
            for i, case in enumerate(ORIGINAL):
                repaired = f"submissions/{models[language]}/{case}.{extension}"
                unchanged = f"reference/{case}/broken.{'c' if language == 'cpp' else extension}"
                source = Path(unchanged if (n // 4 + i) % 3 == 0 else repaired).read_text()
                Path(f"class/{n}/{case}.{extension}").write_text(f"{source}{comment} student {n}\n")
        seconds, passed, _ = self.grade("class", f"--case={','.join(ORIGINAL)}")
        print(
            f"a class of {len(passed) // 4} with 4 cases, in four languages, hidden fixtures on: "
            f"{seconds:.1f} s"
        )


def main() -> None:
    parts = [
        "rust",
        "python",
        "c",
        "cpp",
        "prebuilt",
        "check",
        "stream",
        "mutate",
        "classroom",
        "scale_up",
        "endurance",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the usual samples")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home), args.scale, args.jobs)
        for part in args.parts or parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
