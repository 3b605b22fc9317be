"""Runs mutagrade and the usual harnesses side by side, and checks that their verdicts agree."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import baselines
import deriving
import explaining
import grader
import hardening
import pack
import public
from grader import CASE, Measurement, Stream, sample_line
from samples import EXTENSIONS, solvers

FAILURE_MAP_CASES = [CASE, "substep-count", "pendulum-degrees", "euler-stability"]
# For each language, a built-in submitter who has repaired those cases in it.
CORRECT_SUBMITTERS = {"rust": "ada", "c": "ben", "cpp": "cleo", "python": "gus"}
# The parts of the benchmark, in their usual order. Each is a method of Benchmark.
PARTS = [
    "rust",
    "python",
    "c",
    "cpp",
    "prebuilt",
    "check",
    "stream",
    "mutate",
    "harden",
    "explain",
    "classroom",
    "many_cases",
    "scale_up",
    "endurance",
]
# The parts that need --data.
PUBLIC_PARTS = {
    "agree": public.print_agreement,
    "beat": public.print_catches,
    "derive": deriving.print_costs,
}


def measure(baseline: Callable[[], list[bool]]) -> Measurement:
    """Times a baseline, which returns whether each sample passed."""
    start = time.perf_counter()
    passed = baseline()
    return Measurement(time.perf_counter() - start, passed)


def median_of_three(run: Callable[[], Measurement]) -> Measurement:
    """The median of three runs, for work that is too short to even out a machine's noise."""
    runs = [run() for _ in range(3)]
    runs.sort(key=lambda measurement: measurement.seconds)
    return runs[1]


def build_library(source: str) -> bytes | None:
    """Compiles a C solver into a shared library. Returns None if the solver does not compile."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "solver.so")
        command = ["gcc", "-O1", "-shared", "-fPIC", "-I.", "-xc", "-", "-lm", "-o", str(library)]
        done = subprocess.run(command, input=source.encode(), capture_output=True)
        if done.returncode != 0:
            return None
        return library.read_bytes()


def write_student(number: int) -> None:
    """Writes one student's folder in `class/`. A third of the answers are unchanged starters."""
    languages = list(CORRECT_SUBMITTERS)
    language = languages[number % len(languages)]
    extension = EXTENSIONS[language]
    starter_extension = "c" if language == "cpp" else extension
    comment = "#" if language == "python" else "//"
    folder = Path(f"class/{number}")
    folder.mkdir(parents=True)
    for index, case in enumerate(FAILURE_MAP_CASES):
        if (number // len(languages) + index) % 3 == 0:
            original = Path(f"reference/{case}/broken.{starter_extension}")
        else:
            original = Path(f"submissions/{CORRECT_SUBMITTERS[language]}/{case}.{extension}")
        # The comment makes each answer distinct, so that none comes from the cache.
        answer = f"{original.read_text()}{comment} student {number}\n"
        (folder / f"{case}.{extension}").write_text(answer)


class Benchmark:
    """The parts of the benchmark. They run in `home`, which gets the built-in suite and a cache."""

    def __init__(self, home: Path, scale: float, jobs: int) -> None:
        self.home = home
        self.scale = scale
        self.jobs = jobs
        os.environ["MUTAGRADE_CACHE"] = str(home / "cache")
        os.chdir(home)
        grader.run("init", ".")
        Path("solve.h").write_text(grader.run("header", CASE))
        lines = Path(f"contracts/{CASE}/fixtures.jsonl").read_text().splitlines()
        self.fixtures = [json.loads(line) for line in lines]

    def scaled(self, full_count: int) -> int:
        """The number of samples after `--scale`, which is at least two for each job."""
        return max(int(full_count * self.scale), 2 * self.jobs)

    def write_samples(self, language: str, full_count: int) -> list[str]:
        """Writes samples.jsonl, and returns the sources in it."""
        sources = solvers(language, self.scaled(full_count))
        with open("samples.jsonl", "w") as file:
            file.writelines(sample_line(language, source) for source in sources)
        return sources

    def write_libraries(self) -> list[Path]:
        """Writes a prebuilt library for each of many submitters, and returns the paths."""
        with ThreadPoolExecutor(self.jobs) as pool:
            builds = list(pool.map(build_library, solvers("c", self.scaled(200))))
        libraries = [library for library in builds if library is not None]
        paths = []
        for number in range(self.scaled(5000)):
            path = self.home / f"libraries/{number:05}/{CASE}.so"
            path.parent.mkdir(parents=True)
            # The loader ignores trailing bytes, but they make each file new to the cache.
            path.write_bytes(libraries[number % len(libraries)] + str(number).encode())
            paths.append(path)
        return paths

    def measure_executables(self, language: str, sources: list[str]) -> Measurement:
        """Measures the baseline that builds an executable for each sample."""
        return measure(
            lambda: baselines.executables(language, sources, self.fixtures, self.home, self.jobs)
        )

    def compare(self, title: str, baseline: Measurement, *args: str, cold: bool = True) -> None:
        """Runs `mutagrade grade` with `args`, and prints its rate beside the baseline's."""
        ours = median_of_three(lambda: grader.grade(self.jobs, *args, "--visible-only", cold=cold))
        assert ours.passed == baseline.passed, f"{title}: the verdicts differ"
        count = len(ours.passed)
        print(
            f"{title}, {count} samples: baseline {count / baseline.seconds:.1f}/s, "
            f"mutagrade {count / ours.seconds:.1f}/s, ratio {baseline.seconds / ours.seconds:.2f}"
        )

    def print_cost_of_hidden_fixtures(self, language: str) -> None:
        visible = grader.grade(self.jobs, "samples.jsonl", "--visible-only")
        with_hidden = grader.grade(self.jobs, "samples.jsonl")
        ratio = with_hidden.seconds / visible.seconds
        print(f"{language}, with the hidden fixtures: {ratio:.2f} times as long")

    def rust(self) -> None:
        baseline = self.measure_executables("rust", self.write_samples("rust", 2000))
        self.compare("rust", baseline, "samples.jsonl")
        self.compare("rust, warm cache", baseline, "samples.jsonl", cold=False)
        self.print_cost_of_hidden_fixtures("rust")

    def c(self) -> None:
        baseline = self.measure_executables("c", self.write_samples("c", 500))
        self.compare("c", baseline, "samples.jsonl")

    def cpp(self) -> None:
        baseline = self.measure_executables("cpp", self.write_samples("cpp", 400))
        self.compare("cpp", baseline, "samples.jsonl")

    def python(self) -> None:
        sources = self.write_samples("python", 3000)
        baseline = measure(lambda: baselines.evalplus(sources, self.fixtures, self.jobs))
        self.compare("python", baseline, "samples.jsonl")
        self.print_cost_of_hidden_fixtures("python")

    def prebuilt(self) -> None:
        """Compares mutagrade on prebuilt libraries with a bare fork and `dlopen` for each."""
        paths = self.write_libraries()
        Path("cases.h").write_text(baselines.c_checker(self.fixtures))
        program = self.home / "fork"
        source = Path(__file__).with_name("fork.c")
        subprocess.check_call(["gcc", "-O2", "-I.", source, "-lm", "-o", program])
        baseline = median_of_three(
            lambda: measure(lambda: baselines.bare_forks(program, paths, self.jobs))
        )
        self.compare("prebuilt", baseline, "libraries", f"--case={CASE}")

    def check(self) -> None:
        """Compares `check` on one Rust file with building and running one executable."""
        grader.run("verify", CASE)
        harness = baselines.rust_main(self.fixtures)
        our_seconds = []
        baseline_seconds = []
        for source in solvers("rust", 31, seed=1):
            Path(f"{CASE}.rs").write_text(source)
            start = time.perf_counter()
            grader.run("check", f"{CASE}.rs")
            our_seconds.append(time.perf_counter() - start)
            start = time.perf_counter()
            baselines.executable("rust", harness, self.home, source)
            baseline_seconds.append(time.perf_counter() - start)
        baseline_ms = statistics.median(baseline_seconds) * 1e3
        our_ms = statistics.median(our_seconds) * 1e3
        print(
            f"check, one Rust file, median: baseline {baseline_ms:.0f} ms, "
            f"mutagrade {our_ms:.0f} ms, ratio {baseline_ms / our_ms:.2f}"
        )

    def stream(self) -> None:
        for language in ["rust", "python"]:
            self.print_stream_latency(language, group_size=1, full_count=200)
            self.print_stream_latency(language, group_size=64, full_count=1024)

    def print_stream_latency(self, language: str, group_size: int, full_count: int) -> None:
        """Sends samples to `stream` in groups, each once the group before it has been answered."""
        sources = solvers(language, self.scaled(full_count))
        lines = [sample_line(language, source) for source in sources]
        waits_ms: list[float] = []
        total_seconds = 0.0
        with closing(Stream(self.jobs)) as stream:
            for start in range(0, len(lines), group_size):
                waits = stream.send(lines[start : start + group_size])
                waits_ms.extend(wait * 1e3 for wait in waits)
                total_seconds += max(waits)
        percentiles = statistics.quantiles(waits_ms, n=100, method="inclusive")
        print(
            f"stream, {language}, {group_size} at a time: median {percentiles[49]:.1f} ms, "
            f"p99 {percentiles[98]:.1f} ms, {len(lines) / total_seconds:.0f}/s"
        )

    def scale_up(self) -> None:
        """Shows how time, memory and the report's size grow with the number of samples."""
        for full_count in (10_000, 100_000):
            count = len(self.write_samples("python", full_count))
            run = grader.grade(self.jobs, "samples.jsonl", "--visible-only")
            report_kb = Path("results/report.html").stat().st_size // 1024
            print(
                f"{count} Python samples: {run.seconds / count * 1e3:.2f} ms each, "
                f"peak {run.peak_mb} MB, report {report_kb} KB"
            )

    def endurance(self) -> None:
        """Looks for leaks in `stream`, after a tenth of the samples and after all of them."""
        group_size = 64
        sources = solvers("python", self.scaled(100_000))
        first_checkpoint = max(len(sources) // 10, group_size)
        with closing(Stream(self.jobs)) as stream:
            pid = stream.process.pid
            for start in range(0, len(sources), group_size):
                end = min(start + group_size, len(sources))
                stream.send([sample_line("python", source) for source in sources[start:end]])
                if start <= first_checkpoint < end or end == len(sources):
                    print(
                        f"stream after {end} samples: peak {grader.peak_memory_mb(pid)} MB, "
                        f"{grader.open_descriptors(pid)} descriptors"
                    )

    def mutate(self) -> None:
        """Compares the time that `mutate` takes for a mutant with that of one Rust executable."""
        grader.clear_cache_and_results()
        start = time.perf_counter()
        report = json.loads(grader.run("mutate", "--json", *FAILURE_MAP_CASES))
        seconds = time.perf_counter() - start
        count = sum(case["mutants"] + case["unbuilt"] for case in report["cases"])
        baseline = self.measure_executables("rust", solvers("rust", 60))
        seconds_per_executable = baseline.seconds / len(baseline.passed)
        print(
            f"mutate, four cases: {seconds:.1f} s for {count} mutants, "
            f"ratio {seconds_per_executable * count / seconds:.1f} to a rustc executable each"
        )

    def harden(self) -> None:
        hardening.print_costs()

    def explain(self) -> None:
        explaining.print_costs()

    def classroom(self) -> None:
        """Times `grade` on a class whose students use four languages."""
        students = self.scaled(400)
        for number in range(students):
            write_student(number)
        run = grader.grade(self.jobs, "class", f"--case={','.join(FAILURE_MAP_CASES)}")
        print(
            f"a class of {students} with 4 cases, in four languages, hidden fixtures on: "
            f"{run.seconds:.1f} s"
        )

    def many_cases(self) -> None:
        """Measures the memory for a class on a large suite, of which each student answers a few."""
        students, cases = self.scaled(400), 500
        files = {"grader.toml": ""}
        solver = "def solve(n):\n    return n\n"
        for case in range(cases):
            contract = 'statement = ""\nargs = [{ name = "n", type = "i64" }]\nreturns = "i64"\n'
            files[f"contracts/case-{case}/contract.toml"] = contract
            files[f"contracts/case-{case}/fixtures.jsonl"] = '{"args": [1], "expected": 1}\n'
            files[f"reference/case-{case}/fixed.py"] = solver
        for answer in range(5 * students):
            files[f"submissions/{answer // 5}/case-{answer % cases}.py"] = f"{solver}# {answer}\n"
        for name, text in files.items():
            Path("many", name).parent.mkdir(parents=True, exist_ok=True)
            Path("many", name).write_text(text)
        run = grader.measure("grade", "--suite=many", f"--jobs={self.jobs}")
        print(f"{students} students on {cases} cases: {run.seconds:.1f} s, peak {run.peak_mb} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*PARTS, *PUBLIC_PARTS, "pack"]
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(names)}")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the usual samples")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--data",
        type=Path,
        help=f"a folder with {deriving.TASKS}, {public.TASKS} and {public.SAMPLES}",
    )
    args = parser.parse_args()
    for part in args.parts:
        if part not in names:
            parser.error(f"there is no part {part}")
        if part not in PARTS and not args.data:
            parser.error(f"the part {part} needs --data")
    data = args.data and args.data.resolve()
    with tempfile.TemporaryDirectory() as home:
        benchmark = Benchmark(Path(home), args.scale, args.jobs)
        for part in args.parts or (names if data else PARTS):
            if part == "pack":
                pack.print_ratios(data, args.jobs, args.scale)
            elif part in PUBLIC_PARTS:
                PUBLIC_PARTS[part](data, args.jobs)
            else:
                getattr(benchmark, part)()


if __name__ == "__main__":
    main()
