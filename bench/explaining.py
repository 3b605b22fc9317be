"""Measures `--explain` on the wrong programs in `mistakes/`, which no mutation operator made."""

from __future__ import annotations

import json
import shutil
import statistics
from pathlib import Path

import grader

SUITE = Path("mistakes")


def print_language(language: str) -> None:
    """Explains each wrong program alone, so that each pays for all that its case needs."""
    seconds = []
    records = []
    for path in sorted(SUITE.glob(f"submissions/{language}-*/*")):
        check = ["--suite", str(SUITE), "check", str(path), "--json"]
        # This fills the cache, so that the next run has only the explanation to do.
        if json.loads(grader.run(*check))["verdict"] == "pass":
            print(f"explain: left out {path}, which the fixtures do not catch")
            continue
        before = grader.cpu_seconds_of_children()
        records.append(json.loads(grader.run(*check, "--explain")))
        seconds.append(grader.cpu_seconds_of_children() - before)
    counterexamples = sum(record["counterexample"] is not None for record in records)
    repairs = sum(record["repair"] is not None for record in records)
    print(
        f"explain, {len(records)} wrong programs in {language}: {counterexamples} counterexamples, "
        f"{repairs} repairs; median {statistics.median(seconds):.2f} CPU s, "
        f"at most {max(seconds):.2f}"
    )


def print_costs() -> None:
    shutil.copytree(Path(__file__).with_name("mistakes"), SUITE)
    grader.run("--suite", str(SUITE), "harden")
    for language in ["python", "rust"]:
        print_language(language)
