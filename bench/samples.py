"""Invented solvers for backward-euler: distinct, of varied shape, and about half of them wrong."""

from __future__ import annotations

import random
from dataclasses import dataclass

EXTENSIONS = {"rust": "rs", "c": "c", "cpp": "cpp", "python": "py"}
VELOCITIES = [
    "({v} - dt * k * {x} / m) / (1.0 + dt * c / m + dt * dt * k / m)",
    "(m * {v} - dt * k * {x}) / (m + dt * c + dt * dt * k)",
    "({v} - k / m * {x} * dt) / (1.0 + (c + k * dt) * dt / m)",
]
ENERGIES = ["0.5 * m * {v} * {v} + 0.5 * k * {x} * {x}", "(k * {x} * {x} + m * {v} * {v}) / 2.0"]
WRONG_DRIFTS = ["{v}", "0.5 * ({v} + {n})", "{n} * 2.0", "-{n}", "({n} - {v})"]
CPP_HEADERS = ["algorithm", "array", "cmath", "iostream", "numeric", "string", "tuple", "vector"]


@dataclass
class Parts:
    """One solver's names and formulas, and the dice for choosing its shape."""

    dice: random.Random
    x: str
    v: str
    n: str
    helper: str
    velocity: str
    energy: str
    drift: str


def solvers(language: str, count: int, seed: int = 0) -> list[str]:
    dice = random.Random(f"{language} {seed}")
    return [solver(language, dice, number) for number in range(count)]


def solver(language: str, dice: random.Random, number: int) -> str:
    x, v, n = dice.choice([("x", "v", "vn"), ("pos", "vel", "nxt"), ("q", "p", "p1")])
    luck = dice.random()
    drift = dice.choice(WRONG_DRIFTS) if luck < 0.5 else "{n}"
    formulas = [dice.choice(VELOCITIES), dice.choice(ENERGIES), drift]
    helper = f"{dice.choice(['energy', 'total', 'hamiltonian'])}_{number}"
    parts = Parts(dice, x, v, n, helper, *(text.format(x=x, v=v, n=n) for text in formulas))
    source = {"rust": rust, "c": c, "cpp": cpp, "python": python}[language](parts)
    if luck < 0.9:
        return source
    if language != "python" and dice.random() < 0.6:
        return source.replace("dt *", "delta *", 1)
    return (
        source.replace("(", "((", 1) if dice.random() < 0.5 else source.replace(" = ", " = = ", 1)
    )


def rust(p: Parts) -> str:
    x, v, energy = p.x, p.v, f"{p.helper}(k, m, {p.x}, {p.v})"
    helper = f"fn {p.helper}(k: f64, m: f64, {x}: f64, {v}: f64) -> f64 {{\n    {p.energy}\n}}\n"
    if p.dice.random() < 0.3:
        helper = f"#[derive(Clone, Copy, Debug)]\nstruct State {{ x: f64, v: f64 }}\n\n{helper}"
        energy = f"{{ let s = State {{ x: {x}, v: {v} }}; {p.helper}(k, m, s.x, s.v) }}"
    start, track, highest = p.dice.choice(
        [
            ("let mut top = e0;", f"top = top.max({energy});", "top"),
            ("let mut top = e0;", f"let e = {energy};\n        if e > top {{ top = e; }}", "top"),
            (
                "let mut all = vec![e0];",
                f"all.push({energy});",
                "all.into_iter().fold(0.0, f64::max)",
            ),
        ]
    )
    loop = p.dice.choice(
        [
            "for _ in 0..steps {",
            "for _ in 1..=steps {",
            "let mut i = 0;\n    while i < steps { i += 1;",
        ]
    )
    tests = "\n#[cfg(test)]\nmod tests {\n    use super::*;\n}\n" if p.dice.random() < 0.1 else ""
    return f"""{helper}
pub fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64, f64) {{
    let (mut {x}, mut {v}) = (x0, v0);
    let e0 = {energy};
    {start}
    {loop}
        let {p.n} = {p.velocity};
        {x} += dt * {p.drift};
        {v} = {p.n};
        {track}
    }}
    ({x}, {v}, if e0 > 0.0 {{ {highest} / e0 }} else {{ 0.0 }})
}}
{tests}"""


def c_like(p: Parts, headers: list[str], start: str, track: str, highest: str) -> str:
    x, v, energy = p.x, p.v, f"{p.helper}(k, m, {p.x}, {p.v})"
    loop = p.dice.choice(
        ["for (int64_t i = 0; i < a->steps; i++)", "for (long i = a->steps; i--;)"]
    )
    includes = "".join(f"#include <{header}>\n" for header in headers)
    return f"""{includes}#include "solve.h"

static double {p.helper}(double k, double m, double {x}, double {v}) {{
    return {p.energy};
}}

int32_t solve(const solve_args *a, solve_result *out) {{
    double {x} = a->x0, {v} = a->v0, k = a->k, m = a->m, c = a->c, dt = a->dt;
    double e0 = {energy};
    {start}
    {loop} {{
        double {p.n} = {p.velocity};
        {x} += dt * {p.drift};
        {v} = {p.n};
        {track.format(energy)}
    }}
    out->x = {x};
    out->v = {v};
    out->peak = e0 > 0 ? {highest} / e0 : 0;
    return 0;
}}
"""


def c(p: Parts) -> str:
    headers = ["math.h", *p.dice.sample(["stdio.h", "stdlib.h", "string.h"], p.dice.randrange(3))]
    track = p.dice.choice(["top = fmax(top, {0});", "if ({0} > top) top = {0};"])
    return c_like(p, headers, "double top = e0;", track, "top")


def cpp(p: Parts) -> str:
    extra = p.dice.sample(CPP_HEADERS, 2)
    if p.dice.random() < 0.5:
        headers = sorted({"algorithm", "cmath", *extra})
        return c_like(p, headers, "auto top = e0;", "top = std::max(top, {0});", "top")
    headers = sorted({"algorithm", "vector", *extra})
    highest = "*std::max_element(all.begin(), all.end())"
    return c_like(p, headers, "std::vector<double> all{e0};", "all.push_back({0});", highest)


def python(p: Parts) -> str:
    x, v, energy = p.x, p.v, f"{p.helper}(k, m, {p.x}, {p.v})"
    imports = p.dice.choice(["", "import math\n\n", "from typing import List, Tuple\n\n"])
    start, track, highest = p.dice.choice(
        [
            ("top = e0", f"top = max(top, {energy})", "top"),
            ("seen = [e0]", f"seen.append({energy})", "max(seen)"),
        ]
    )
    return f"""{imports}def {p.helper}(k, m, {x}, {v}):
    return {p.energy}


def solve(x0, v0, k, m, c, dt, steps):
    {x}, {v} = x0, v0
    e0 = {energy}
    {start}
    for _ in range(steps):
        {p.n} = {p.velocity}
        {x} += dt * {p.drift}
        {v} = {p.n}
        {track}
    return [round(y, 6) for y in ({x}, {v}, {highest} / e0 if e0 > 0 else 0.0)]
"""
