"""`Grader`, which gives the records of samples."""

from __future__ import annotations

import json
import operator
import os
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

from mutagrade._errors import GraderError, InputError
from mutagrade._stream import START_LOCK, Record, Stream

# The keys of a sample that the program reads, besides `task_id`. No other is sent, since some
# would make the line one of several replies, and a value need not be JSON.
SENT_KEYS = (
    "solution",
    "completion",
    "language",
    "model",
    "finish_reason",
    "error",
    "turn",
    "max_turns",
)
# The keys that are copied from a sample to its record.
ECHOED_KEYS = ("id", "meta")
# How the program's rejection starts where the model's server failed, and the sample is no reply.
SERVER_FAILURE = "the request failed"


class Grader:
    """Grades samples against the suite in the folder `suite`.

    It keeps one `mutagrade stream` process, which threads share. A forked or unpickled copy starts
    a process of its own. The keyword arguments are that command's options.
    """

    def __init__(
        self,
        suite: str | os.PathLike[str],
        *,
        cases: Iterable[str] = (),
        jobs: int | None = None,
        visible_only: bool = False,
        first_failure: bool = False,
        observations: bool = False,
        no_cache: bool = False,
        allow_weak_sandbox: bool = False,
    ) -> None:
        # The working directory may have changed by the time that a process is started.
        folder = os.path.abspath(suite)
        if not os.path.isfile(os.path.join(folder, "grader.toml")):
            raise InputError(f"{folder}: has no grader.toml. Give the folder of a suite")
        self._arguments = [f"--suite={folder}"]
        for case in [cases] if isinstance(cases, str) else cases:
            self._arguments.append(f"--case={case}")
        if jobs is not None:
            self._arguments.append(f"--jobs={jobs}")
        flags = {
            "--visible-only": visible_only,
            "--first-failure": first_failure,
            "--observations": observations,
            "--no-cache": no_cache,
            "--allow-weak-sandbox": allow_weak_sandbox,
        }
        self._arguments += [flag for flag, is_set in flags.items() if is_set]
        self._stream: Stream | None = None

    def grade(self, samples: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Returns each sample's record, in order.

        A sample has a `task_id`, and a `completion` or a `solution`. Its `id` and `meta` come back
        as given. Where the grader or the model's server failed, the record's `verdict` is "error"
        and its `score` is None.

        Raises InputError for a bad suite or sample, such as one with an unknown `task_id`.
        """
        samples = list(samples)
        lines = [_to_json(position, sample) for position, sample in enumerate(samples)]
        if not lines:
            return []
        records = []
        for position, answer in enumerate(self._answers(lines)):
            sample = samples[position]
            if "rejected" not in answer:
                record = answer
            elif answer["rejected"].startswith(SERVER_FAILURE):
                record = _error_record(answer["rejected"])
            else:
                task = sample.get("task_id")
                raise InputError(f"sample {position} (task_id {task!r}): {answer['rejected']}")
            record["line"] = position + 1
            for key in ECHOED_KEYS:
                if key in sample:
                    record[key] = sample[key]
            records.append(record)
        return records

    def start(self) -> None:
        """Starts the process now, not at the first call, and waits until it is ready.

        Raises InputError for a bad suite, and GraderError if this machine cannot grade.
        """
        stream = self._running_stream()
        # The process answers even a line that is no sample, once it is ready.
        if stream.grade(['{"task_id": null}']) == [None]:
            raise stream.failure()

    def close(self) -> None:
        """Ends the process. A later call would start another."""
        with START_LOCK:
            stream, self._stream = self._stream, None
        if stream is not None:
            stream.close()

    def _answers(self, lines: list[str]) -> list[Record]:
        """Each line's record or rejection. A line that the process died on gets an error."""
        try:
            stream = self._running_stream()
        except GraderError as cannot_start:
            return [_error_record(str(cannot_start)) for _ in lines]
        answers = []
        for answer in stream.grade(lines):
            if answer is None:
                failure = stream.failure()
                if isinstance(failure, InputError):
                    raise failure
                answer = _error_record(str(failure))
            answers.append(answer)
        return answers

    def _running_stream(self) -> Stream:
        """This process's stream, which is started if there is none or the last one has ended."""
        with START_LOCK:
            if self._stream is None or not self._stream.is_usable():
                self._stream = Stream(self._arguments)
                # This runs when the grader is collected, or else when Python exits.
                weakref.finalize(self, _close_if_alive, weakref.ref(self._stream))
            return self._stream

    def __enter__(self) -> Grader:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_stream": None}


def _close_if_alive(reference: weakref.ref[Stream]) -> None:
    stream = reference()
    if stream is not None:
        stream.close()


def _to_json(position: int, sample: Mapping[str, Any]) -> str:
    """The part of a sample that the program reads, as JSON."""
    if not isinstance(sample, Mapping):
        raise InputError(
            f"sample {position} is a {type(sample).__name__}. "
            "Give a list of dicts, each with `task_id` and `completion`"
        )
    fields = {"task_id": sample.get("task_id")}
    for key in SENT_KEYS:
        if key in sample:
            fields[key] = sample[key]
    try:
        # A task's number may be one of NumPy's integers.
        return json.dumps(fields, allow_nan=False, default=operator.index)
    except (TypeError, ValueError) as cause:
        raise InputError(f"sample {position} has a value that is not JSON: {cause}") from cause


def _error_record(message: str) -> Record:
    """The record of a sample that the program gave no verdict on."""
    return {"verdict": "error", "score": None, "message": message}
