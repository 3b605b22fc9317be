"""A reward function for training, on one long-lived `mutagrade stream` process.

For example:

    with Reward("--suite", "my-suite") as reward:
        scores = reward(["backward-euler"] * len(completions), completions)

It needs only the program. The `mutagrade` Python package has a `Reward` that trainers can call.
"""

from __future__ import annotations

import io
import json
import os
import subprocess
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast


class Reward:
    """Scores batches of completions. `options` are those of `mutagrade stream`."""

    def __init__(self, *options: str) -> None:
        self._command = ["mutagrade", "stream", *options]
        self._folder = os.getcwd()
        # One batch is graded at a time, so that no thread reads another thread's records.
        self._lock = threading.Lock()
        self._start()
        _rewards.add(self)

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            self._command, cwd=self._folder, bufsize=0, stdin=pipe, stdout=pipe
        )
        # The pipes have no buffers, whose contents and locks a forked process would inherit.
        self._samples = cast(io.FileIO, self.process.stdin)
        self._records = cast(io.FileIO, self.process.stdout)
        self._is_inherited = False

    def _disown(self) -> None:
        """In a forked process, lets go of the parent's grader. The next call starts another.

        Two processes that shared one grader would read each other's records.
        """
        self._lock = threading.Lock()
        self._is_inherited = True
        self._samples.close()
        self._records.close()
        # With a return code, `Popen` neither signals the process nor waits for it.
        self.process.returncode = 0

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
            if self._is_inherited:
                self._start()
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
            records = [json.loads(line) for line in self._read(len(lines))]
        except BaseException:
            # End the grader, or the next batch would read this batch's remaining records.
            self.process.kill()
            self.process.wait()
            raise
        finally:
            if writer.is_alive():
                writer.join()
        return records

    def _write(self, lines: list[str]) -> None:
        # A broken pipe means that the grader has ended, which `_read` reports.
        with suppress(BrokenPipeError):
            unwritten = memoryview("".join(f"{line}\n" for line in lines).encode())
            while unwritten:
                unwritten = unwritten[self._samples.write(unwritten) :]

    def _read(self, count: int) -> list[bytes]:
        """Reads the lines of `count` records. Raises RuntimeError if the grader has ended."""
        chunks = []
        while count > 0:
            chunk = self._records.read(io.DEFAULT_BUFFER_SIZE)
            if self.process.returncode is not None or not chunk:
                raise RuntimeError(f"mutagrade stream ended with status {self.process.wait()}")
            chunks.append(chunk)
            count -= chunk.count(b"\n")
        return b"".join(chunks).splitlines()

    def close(self) -> None:
        """Ends the grader by closing its input, and kills it if that takes over 5 seconds."""
        self._samples.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=5)
        self.process.kill()
        self.process.wait()
        self._records.close()

    def __enter__(self) -> Reward:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_rewards: weakref.WeakSet[Reward] = weakref.WeakSet()


def _disown_all() -> None:
    for reward in _rewards:
        reward._disown()


os.register_at_fork(after_in_child=_disown_all)
