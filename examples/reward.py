"""A reward function for training, on one long-lived `mutagrade stream` process.

For example:

    with Reward("--suite", "my-suite") as reward:
        scores = reward(["backward-euler"] * len(completions), completions)
"""

from __future__ import annotations

import json
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any


class Reward:
    """Scores batches of completions. `options` are those of `mutagrade stream`."""

    def __init__(self, *options: str) -> None:
        self.process = subprocess.Popen(
            ["mutagrade", "stream", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdin and self.process.stdout
        self._samples = self.process.stdin
        self._records = self.process.stdout
        # One batch is graded at a time, so that no thread reads another thread's records.
        self._lock = threading.Lock()

    def __call__(
        self, task_ids: Sequence[str], completions: Sequence[str], language: str | None = None
    ) -> list[float | None]:
        """Returns each completion's score, in order.

        A score of None means that the grader failed, so leave that completion out of training.

        Raises ValueError if a sample is rejected, after which the next call still works, and
        RuntimeError if the process has ended.
        """
        if len(task_ids) != len(completions):
            raise ValueError("give one task id for each completion")
        lines = [
            json.dumps({"task_id": task_id, "completion": completion, "language": language})
            for task_id, completion in zip(task_ids, completions)
        ]
        with self._lock:
            records = self._grade(lines)
        # Records come in any order. Every one has its `line`, but a rejection has no `id`.
        records.sort(key=lambda record: record["line"])
        for index, record in enumerate(records):
            if "rejected" in record:
                raise ValueError(f"completion {index} was rejected: {record['rejected']}")
        return [record["score"] for record in records]

    def _grade(self, lines: list[str]) -> list[dict[str, Any]]:
        """Sends sample lines to the grader, and returns one record for each."""
        # The grader stops reading while its output is unread, so another thread must write.
        writer = threading.Thread(target=self._write, args=(lines,), daemon=True)
        try:
            writer.start()
            records = [json.loads(self._read()) for _ in lines]
        except BaseException:
            # End the grader, or the next batch would read this batch's remaining records.
            self.process.kill()
            self.process.wait()
            raise
        writer.join()
        return records

    def _write(self, lines: list[str]) -> None:
        # A broken pipe means that the grader has ended, which `_read` reports.
        with suppress(BrokenPipeError):
            self._samples.writelines(f"{line}\n".encode() for line in lines)
            self._samples.flush()

    def _read(self) -> bytes:
        """Reads one record's line. Raises RuntimeError if the grader has ended."""
        line = self._records.readline()
        if self.process.returncode is not None or not line.endswith(b"\n"):
            raise RuntimeError(f"mutagrade stream ended with status {self.process.wait()}")
        return line

    def close(self) -> None:
        """Ends the grader by closing its input, and kills it if that takes over 5 seconds."""
        with suppress(BrokenPipeError):
            self._samples.close()
        # A process forked from this one may be holding the pipe open.
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=5)
        self.process.kill()
        self.process.wait()
        self._records.close()

    def __enter__(self) -> Reward:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
