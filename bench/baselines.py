"""The usual ways of grading samples, which the benchmark compares with mutagrade.

`executables`, `evalplus` and `bare_forks` each return, for every sample, whether it passed.
"""

from __future__ import annotations

import json
import math
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from samples import EXTENSIONS

Fixtures = list[dict[str, Any]]
COMPILERS = {"rust": ["rustc", "--edition=2021"], "c": ["gcc"], "cpp": ["g++", "-std=gnu++20"]}


def rust_main(fixtures: Fixtures) -> str:
    """A Rust `main` that panics unless `solve` passes every fixture."""
    rows = ",".join(f"({tuple(fixture['args'])}, {fixture['expected']})" for fixture in fixtures)
    return f"""fn main() {{ for (a, e) in [{rows}] {{
        let r = solve(a.0, a.1, a.2, a.3, a.4, a.5, a.6);
        assert!([r.0, r.1, r.2].map(|y| (y * 1e6).round() / 1e6) == e);
    }} }}"""


def c_checker(fixtures: Fixtures) -> str:
    """A C function, `failures`, that counts the wrong results of a solver on the fixtures."""
    rows = ",".join(json.dumps([fixture["args"], fixture["expected"]]) for fixture in fixtures)
    rows = rows.replace("[", "{").replace("]", "}")
    return f"""#include "solve.h"
    static int failures(int32_t (*solver)(const solve_args *, solve_result *)) {{
        static const struct {{ solve_args args; double expected[3]; }} all[] = {{ {rows} }};
        int failed = 0;
        for (unsigned i = 0; i < sizeof all / sizeof *all; i++) {{
            solve_result r;
            solver(&all[i].args, &r);
            double y[3] = {{r.x, r.v, r.peak}};
            for (int j = 0; j < 3; j++)
                failed += __builtin_round(y[j] * 1e6) / 1e6 != all[i].expected[j];
        }}
        return failed;
    }}\n"""


def succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def executable(language: str, harness: str, include_folder: Path, source: str) -> bool:
    """Compiles a sample and its tests into one program and runs it, as MultiPL-E does."""
    with tempfile.TemporaryDirectory() as folder:
        source_file = Path(folder, f"sample.{EXTENSIONS[language]}")
        source_file.write_text(source + harness)
        program = f"{folder}/sample"
        compile_command = [*COMPILERS[language], str(source_file), "-o", program]
        if language != "rust":
            compile_command += [f"-I{include_folder}", "-lm"]
        return succeeds(compile_command) and succeeds([program])


def executables(
    language: str, sources: list[str], fixtures: Fixtures, include_folder: Path, jobs: int
) -> list[bool]:
    """Grades each sample with an executable of its own. `include_folder` holds `solve.h`."""
    if language == "rust":
        harness = rust_main(fixtures)
    else:
        harness = c_checker(fixtures) + "int main(void) { return failures(solve) != 0; }"
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(partial(executable, language, harness, include_folder), sources))


def evalplus_check(fixtures: Fixtures, source: str) -> bool:
    from evalplus.eval import untrusted_check  # type: ignore[import-not-found]

    inputs = [fixture["args"] for fixture in fixtures]
    expected = [fixture["expected"] for fixture in fixtures]
    tolerance = 0
    reference_seconds = [0.01] * len(fixtures)
    status, _ = untrusted_check(
        "humaneval", source, inputs, "solve", expected, tolerance, reference_seconds
    )
    return bool(status == "pass")


def evalplus(sources: list[str], fixtures: Fixtures, jobs: int) -> list[bool]:
    """Grades Python samples with EvalPlus's checker."""
    with ProcessPoolExecutor(jobs) as pool:
        return list(pool.map(partial(evalplus_check, fixtures), sources, chunksize=8))


def bare_forks(program: Path, libraries: list[Path], jobs: int) -> list[bool]:
    """Grades libraries with `program`, built from fork.c, which prints 1 for each that passes."""
    per_job = math.ceil(len(libraries) / jobs)
    commands = []
    for start in range(0, len(libraries), per_job):
        commands.append([program, *libraries[start : start + per_job]])
    with ThreadPoolExecutor(jobs) as pool:
        outputs = list(pool.map(lambda command: subprocess.check_output(command), commands))
    return [word == b"1" for word in b" ".join(outputs).split()]
