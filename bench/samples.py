"""Generates solvers for backward-euler: distinct, of varied shape, and about half of them wrong."""

from __future__ import annotations

import random
from dataclasses import dataclass

EXTENSIONS = {"rust": "rs", "c": "c", "cpp": "cpp", "python": "py"}
# In these formulas, {x} is the position, {v} the velocity and {n} the next velocity.
VELOCITIES = [
    "({v} - dt * k * {x} / m) / (1.0 + dt * c / m + dt * dt * k / m)",
    "(m * {v} - dt * k * {x}) / (m + dt * c + dt * dt * k)",
    "({v} - k / m * {x} * dt) / (1.0 + (c + k * dt) * dt / m)",
]
ENERGIES = ["0.5 * m * {v} * {v} + 0.5 * k * {x} * {x}", "(k * {x} * {x} + m * {v} * {v}) / 2.0"]
RIGHT_DRIFT = "{n}"
WRONG_DRIFTS = ["{v}", "0.5 * ({v} + {n})", "{n} * 2.0", "-{n}", "({n} - {v})"]
CPP_HEADERS = ["algorithm", "array", "cmath", "iostream", "numeric", "string", "tuple", "vector"]
WRONG_SHARE = 0.5
COMPILING_SHARE = 0.9


@dataclass
class Parts:
    """The names and the formulas of one solver, which read alike in every language."""

    x: str
    v: str
    next_v: str
    energy_function: str
    next_v_formula: str
    energy_formula: str
    # The velocity that moves the position. A wrong solver is wrong here.
    drift_formula: str

    @property
    def energy_call(self) -> str:
        return f"{self.energy_function}(k, m, {self.x}, {self.v})"


@dataclass
class PeakTracker:
    """The code with which a solver finds the highest energy."""

    before_loop: str
    in_loop: str
    result: str


def solvers(language: str, count: int, seed: int = 0) -> list[str]:
    """The sources of `count` solvers. The same arguments give the same sources."""
    rng = random.Random(f"{language} {seed}")
    return [solver(language, rng, number) for number in range(count)]


def solver(language: str, rng: random.Random, number: int) -> str:
    """The source of one solver. `number` goes into a name, which makes the source distinct."""
    x, v, next_v = rng.choice([("x", "v", "vn"), ("pos", "vel", "nxt"), ("q", "p", "p1")])
    # The lowest draws give a wrong solver, and the highest give one that does not compile.
    draw = rng.random()
    drift = rng.choice(WRONG_DRIFTS) if draw < WRONG_SHARE else RIGHT_DRIFT
    parts = Parts(
        x=x,
        v=v,
        next_v=next_v,
        next_v_formula=rng.choice(VELOCITIES).format(x=x, v=v),
        energy_formula=rng.choice(ENERGIES).format(x=x, v=v),
        drift_formula=drift.format(v=v, n=next_v),
        energy_function=f"{rng.choice(['energy', 'total', 'hamiltonian'])}_{number}",
    )
    writers = {"rust": rust, "c": c, "cpp": cpp, "python": python}
    source = writers[language](parts, rng)
    if draw < COMPILING_SHARE:
        return source
    return with_compile_error(language, source, rng)


def with_compile_error(language: str, source: str, rng: random.Random) -> str:
    """Gives a source an unknown name or a syntax error. Python's compiler sees only the latter."""
    if language != "python" and rng.random() < 0.6:
        return source.replace("dt *", "delta *", 1)
    if rng.random() < 0.5:
        return source.replace("(", "((", 1)
    return source.replace(" = ", " = = ", 1)


def rust(parts: Parts, rng: random.Random) -> str:
    x = parts.x
    v = parts.v
    energy = parts.energy_call
    helper = (
        f"fn {parts.energy_function}(k: f64, m: f64, {x}: f64, {v}: f64) -> f64 {{\n"
        f"    {parts.energy_formula}\n}}\n"
    )
    if rng.random() < 0.3:
        helper = f"#[derive(Clone, Copy, Debug)]\nstruct State {{ x: f64, v: f64 }}\n\n{helper}"
        energy = (
            f"{{ let s = State {{ x: {x}, v: {v} }}; {parts.energy_function}(k, m, s.x, s.v) }}"
        )
    trackers = [
        PeakTracker("let mut top = e0;", f"top = top.max({energy});", "top"),
        PeakTracker(
            "let mut top = e0;", f"let e = {energy};\n        if e > top {{ top = e; }}", "top"
        ),
        PeakTracker(
            "let mut all = vec![e0];", f"all.push({energy});", "all.into_iter().fold(0.0, f64::max)"
        ),
    ]
    peak = rng.choice(trackers)
    loops = [
        "for _ in 0..steps {",
        "for _ in 1..=steps {",
        "let mut i = 0;\n    while i < steps { i += 1;",
    ]
    loop = rng.choice(loops)
    tests = "\n#[cfg(test)]\nmod tests {\n    use super::*;\n}\n" if rng.random() < 0.1 else ""
    return f"""{helper}
pub fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64, f64) {{
    let (mut {x}, mut {v}) = (x0, v0);
    let e0 = {energy};
    {peak.before_loop}
    {loop}
        let {parts.next_v} = {parts.next_v_formula};
        {x} += dt * {parts.drift_formula};
        {v} = {parts.next_v};
        {peak.in_loop}
    }}
    ({x}, {v}, if e0 > 0.0 {{ {peak.result} / e0 }} else {{ 0.0 }})
}}
{tests}"""


def c_or_cpp(parts: Parts, rng: random.Random, headers: list[str], peak: PeakTracker) -> str:
    x = parts.x
    v = parts.v
    loop = rng.choice(["for (int64_t i = 0; i < a->steps; i++)", "for (long i = a->steps; i--;)"])
    includes = "".join(f"#include <{header}>\n" for header in headers)
    return f"""{includes}#include "solve.h"

static double {parts.energy_function}(double k, double m, double {x}, double {v}) {{
    return {parts.energy_formula};
}}

int32_t solve(const solve_args *a, solve_result *out) {{
    double {x} = a->x0, {v} = a->v0, k = a->k, m = a->m, c = a->c, dt = a->dt;
    double e0 = {parts.energy_call};
    {peak.before_loop}
    {loop} {{
        double {parts.next_v} = {parts.next_v_formula};
        {x} += dt * {parts.drift_formula};
        {v} = {parts.next_v};
        {peak.in_loop}
    }}
    out->x = {x};
    out->v = {v};
    out->peak = e0 > 0 ? {peak.result} / e0 : 0;
    return 0;
}}
"""


def c(parts: Parts, rng: random.Random) -> str:
    energy = parts.energy_call
    unused_headers = rng.sample(["stdio.h", "stdlib.h", "string.h"], rng.randrange(3))
    in_loop = rng.choice([f"top = fmax(top, {energy});", f"if ({energy} > top) top = {energy};"])
    peak = PeakTracker("double top = e0;", in_loop, "top")
    return c_or_cpp(parts, rng, ["math.h", *unused_headers], peak)


def cpp(parts: Parts, rng: random.Random) -> str:
    energy = parts.energy_call
    headers = {"algorithm", *rng.sample(CPP_HEADERS, 2)}
    if rng.random() < 0.5:
        headers.add("cmath")
        peak = PeakTracker("auto top = e0;", f"top = std::max(top, {energy});", "top")
    else:
        headers.add("vector")
        peak = PeakTracker(
            "std::vector<double> all{e0};",
            f"all.push_back({energy});",
            "*std::max_element(all.begin(), all.end())",
        )
    return c_or_cpp(parts, rng, sorted(headers), peak)


def python(parts: Parts, rng: random.Random) -> str:
    x = parts.x
    v = parts.v
    energy = parts.energy_call
    imports = rng.choice(["", "import math\n\n", "from typing import List, Tuple\n\n"])
    trackers = [
        PeakTracker("top = e0", f"top = max(top, {energy})", "top"),
        PeakTracker("seen = [e0]", f"seen.append({energy})", "max(seen)"),
    ]
    peak = rng.choice(trackers)
    return f"""{imports}def {parts.energy_function}(k, m, {x}, {v}):
    return {parts.energy_formula}


def solve(x0, v0, k, m, c, dt, steps):
    {x}, {v} = x0, v0
    e0 = {energy}
    {peak.before_loop}
    for _ in range(steps):
        {parts.next_v} = {parts.next_v_formula}
        {x} += dt * {parts.drift_formula}
        {v} = {parts.next_v}
        {peak.in_loop}
    return [round(y, 6) for y in ({x}, {v}, {peak.result} / e0 if e0 > 0 else 0.0)]
"""
