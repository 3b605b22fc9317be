"""A reward function in the form that verl's reward managers call.

verl may load this file by its path, outside the package, so every import here is absolute.
"""

from __future__ import annotations

import inspect
import multiprocessing
import os
from collections.abc import Mapping
from typing import Any

from mutagrade._errors import GraderError, InputError
from mutagrade._grader import Grader
from mutagrade._stream import START_LOCK, log

# verl makes a call for each sample, so each process keeps its graders, by their settings.
_graders: dict[str, Grader] = {}
_IMPORTING_PROCESS = os.getpid()
_GRADER_OPTIONS = frozenset(inspect.signature(Grader).parameters)


def compute_score(
    data_source: object = None,
    solution_str: str | None = None,
    ground_truth: str | int | None = None,
    extra_info: Mapping[str, Any] | None = None,
    *,
    suite: str | os.PathLike[str] | None = None,
    on_error: float | None = None,
    jobs: int | None = None,
    **others: Any,
) -> float:
    """Scores the reply `solution_str`, from 0 to 1, on the case that `ground_truth` names.

    `suite` is the suite's folder. A `language` in `extra_info` says what the answer must be
    written in. Where the grader failed, this returns `on_error`, or raises GraderError if that is
    None. A bad suite or an unknown task raises InputError. `Grader`'s options may be given too.
    """
    if suite is None:
        raise InputError("give the suite's folder as `suite`, in verl's `reward_kwargs`")
    if solution_str is None:
        raise InputError("give the model's reply as `solution_str`")
    if jobs is None and _is_a_pool_worker():
        # Such a worker scores one sample at a time, and its pool already fills the cores.
        jobs = 1
    sample = {"task_id": ground_truth, "completion": solution_str}
    if isinstance(extra_info, Mapping):
        sample["language"] = extra_info.get("language")

    # verl adds keywords of its own, which differ between its versions.
    options = {name: value for name, value in others.items() if name in _GRADER_OPTIONS}
    grader = _shared_grader(os.path.abspath(suite), {**options, "jobs": jobs})
    [record] = grader.grade([sample])
    if record["score"] is not None:
        return float(record["score"])
    fault = f"the grader failed on {ground_truth}: {record['message']}"
    if on_error is None:
        raise GraderError(f"{fault}\nTo go on with a reward of your choice, give `on_error`")
    log.warning("mutagrade: %s\nIts reward is %s", fault, on_error)
    return float(on_error)


def _is_a_pool_worker() -> bool:
    return multiprocessing.parent_process() is not None or os.getpid() != _IMPORTING_PROCESS


def _shared_grader(suite: str, options: dict[str, Any]) -> Grader:
    """The grader with these settings, which all of this process's threads use."""
    settings = repr((suite, sorted(options.items())))
    with START_LOCK:
        if settings not in _graders:
            _graders[settings] = Grader(suite, **options)
        return _graders[settings]
