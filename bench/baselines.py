"""The usual ways of grading a sample. Each gives, for every sample, whether it passed."""

from __future__ import annotations

import json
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
    rows = ",".join(f"({tuple(f['args'])}, {f['expected']})" for f in fixtures)
    return f"""fn main() {{ for (a, e) in [{rows}] {{
        let r = solve(a.0, a.1, a.2, a.3, a.4, a.5, a.6);
        assert!([r.0, r.1, r.2].map(|y| (y * 1e6).round() / 1e6) == e);
    }} }}"""


def c_checker(fixtures: Fixtures) -> str:
    rows = ",".join(json.dumps([f["args"], f["expected"]]) for f in fixtures)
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


def executable(language: str, harness: str, headers: Path, source: str) -> bool:
    """Compiles a sample and its tests into one program and runs it, as MultiPL-E does."""
    with tempfile.TemporaryDirectory() as folder:
        path, program = Path(folder, f"sample.{EXTENSIONS[language]}"), Path(folder, "sample")
        path.write_text(source + harness)
        extra = [] if language == "rust" else [f"-I{headers}", "-lm"]
        steps: list[list[Any]] = [[*COMPILERS[language], path, "-o", program, *extra], [program]]
        return all(subprocess.run(step, capture_output=True).returncode == 0 for step in steps)


def executables(
    language: str, sources: list[str], fixtures: Fixtures, headers: Path, jobs: int
) -> list[bool]:
    harness = c_checker(fixtures) + "int main(void) { return failures(solve) != 0; }"
    harness = rust_main(fixtures) if language == "rust" else harness
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(partial(executable, language, harness, headers), sources))


def evalplus_check(fixtures: Fixtures, source: str) -> bool:
    from evalplus.eval import untrusted_check  # type: ignore[import-not-found]

    inputs, expected = [f["args"] for f in fixtures], [f["expected"] for f in fixtures]
    times = [0.01] * len(fixtures)
    status, _ = untrusted_check("humaneval", source, inputs, "solve", expected, 0, times)
    return bool(status == "pass")


def evalplus(sources: list[str], fixtures: Fixtures, jobs: int) -> list[bool]:
    with ProcessPoolExecutor(jobs) as pool:
        return list(pool.map(partial(evalplus_check, fixtures), sources, chunksize=8))


def bare_forks(program: Path, libraries: list[Path], jobs: int) -> list[bool]:
    share = -(-len(libraries) // jobs)
    parts = [libraries[start : start + share] for start in range(0, len(libraries), share)]
    with ThreadPoolExecutor(jobs) as pool:
        outputs = pool.map(lambda part: subprocess.check_output([program, *part]), parts)
    return [word == b"1" for output in outputs for word in output.split()]
