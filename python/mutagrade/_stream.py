"""One `mutagrade stream` process, which any number of threads may use at once.

Callers never touch the pipes. One thread serves each pipe, so no pipe can fill up and block the
others, and a KeyboardInterrupt cannot leave half a line in one.
"""

from __future__ import annotations

import io
import json
import logging
import os
import subprocess
import threading
import weakref
from collections import deque
from contextlib import suppress
from decimal import Decimal
from queue import SimpleQueue
from typing import Any, NamedTuple, cast

from mutagrade._binary import find_binary
from mutagrade._errors import GraderError, InputError

Record = dict[str, Any]

# The exit code with which the program refuses a suite or an option.
BAD_INPUT = 2
# How long a closed stream has to finish its work before it is killed.
GRACE_SECONDS = 5
# How many of the last lines on standard error are kept, to say why the process ended.
KEPT_LINES = 50

log = logging.getLogger("mutagrade")

# Held while a stream is started, and by every fork. So a forked child knows of all the pipes that
# it has inherited, and never inherits this lock from a thread that it does not have.
START_LOCK = threading.RLock()
_streams: weakref.WeakSet[Stream] = weakref.WeakSet()


class Answer(NamedTuple):
    """The record for the sample at `position` in its batch."""

    position: int
    record: Record


class Batch:
    """The samples of one call, and the queue for their answers. None there ends the wait."""

    def __init__(self, samples: list[str]) -> None:
        self.samples = samples
        self.answers: SimpleQueue[Answer | None] = SimpleQueue()


class SentSample(NamedTuple):
    """Where the record for a sample that is being graded must go."""

    batch: Batch
    position: int


class Stream:
    """A running `mutagrade stream`. Start one only while holding START_LOCK."""

    def __init__(self, arguments: list[str]) -> None:
        command = [find_binary(), "stream", *arguments]
        pipe = subprocess.PIPE
        try:
            # With a session of its own, it does not get the Ctrl-C that is meant for one call.
            self._process = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as cause:
            raise GraderError(f"cannot start {command[0]}: {cause}") from cause
        # These have no buffer, and so no lock that a forked child could find held.
        self._stdin = cast(io.FileIO, self._process.stdin)
        self._stdout = cast(io.FileIO, self._process.stdout)
        self._stderr = cast(io.FileIO, self._process.stderr)

        self._unsent: SimpleQueue[Batch | None] = SimpleQueue()
        self._sent_by_id: dict[int, SentSample] = {}
        self._last_messages: deque[str] = deque(maxlen=KEPT_LINES)
        # The lock guards the two fields after it.
        self._lock = threading.Lock()
        self._awaited: set[Batch] = set()
        self._has_ended = False
        self._is_usable = True
        _streams.add(self)

        self._relay = threading.Thread(target=self._relay_messages, daemon=True)
        self._relay.start()
        threading.Thread(target=self._write_samples, daemon=True).start()
        threading.Thread(target=self._read_records, daemon=True).start()

    def is_usable(self) -> bool:
        """Whether the process runs, takes more samples, and is this process's own child."""
        return self._is_usable and self._process.poll() is None

    def grade(self, samples: list[str]) -> list[Record | None]:
        """The answer to each sample, in order. It is None where the process ended first.

        Each sample is a JSON object with at least one key, and with no `id`.
        """
        batch = Batch(samples)
        records: list[Record | None] = [None] * len(samples)
        try:
            with self._lock:
                if self._has_ended:
                    return records
                self._awaited.add(batch)
            self._unsent.put(batch)
            for _ in samples:
                answer = batch.answers.get()
                if answer is None:
                    break
                records[answer.position] = answer.record
        except BaseException:
            # The abandoned samples would hold up the next call, perhaps for minutes.
            with self._lock:
                if self._awaited == {batch}:
                    self._kill()
            raise
        finally:
            with self._lock:
                self._awaited.discard(batch)
        return records

    def failure(self) -> InputError | GraderError:
        """Says why the process ended. Ask only once `grade` has given a None."""
        status = self._process.returncode
        messages = "\n".join(self._last_messages)
        if status == BAD_INPUT:
            return InputError(messages.removeprefix("error: "))
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return GraderError(f"mutagrade stream {how}\n{messages}".strip())

    def close(self) -> None:
        """Ends the process, and waits for that. Calls in progress get a few seconds to finish."""
        self._is_usable = False
        self._unsent.put(None)
        try:
            self._process.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._kill()

    def _kill(self) -> None:
        """Ends the process at once. Its own clean-up process removes what it leaves."""
        self._is_usable = False
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)

    def disown(self) -> None:
        """In a forked child, lets go of the parent's stream without disturbing it."""
        self._is_usable = False
        # With a return code, `Popen` neither signals the process nor waits for it.
        self._process.returncode = 0
        # The process ends when its pipes close, so the child must not keep them open.
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()

    def _write_samples(self) -> None:
        """Gives each sample its line's number as its id, and sends it."""
        line_number = 0
        # A broken pipe means that the process has ended, which the reader reports.
        with self._stdin, suppress(BrokenPipeError):
            while (batch := self._unsent.get()) is not None:
                lines = []
                for position, sample in enumerate(batch.samples):
                    line_number += 1
                    self._sent_by_id[line_number] = SentSample(batch, position)
                    lines.append(f'{{"id": {line_number}, {sample.removeprefix("{")}\n')
                # Samples that arrive together are compiled together, so this is one write.
                unwritten = memoryview("".join(lines).encode())
                while unwritten:
                    unwritten = unwritten[self._stdin.write(unwritten) :]

    def _read_records(self) -> None:
        """Hands each record to its batch. When the output ends, wakes every waiting call."""
        try:
            with io.BufferedReader(self._stdout) as lines:
                for line in lines:
                    # A process that is killed may leave half a line.
                    if line.endswith(b"\n"):
                        self._deliver(json.loads(line, parse_int=_integer_of_any_length))
        finally:
            self.close()
            self._process.wait()
            self._relay.join(GRACE_SECONDS)
            with self._lock:
                self._has_ended = True
                for batch in self._awaited:
                    batch.answers.put(None)

    def _deliver(self, record: Record) -> None:
        # A rejection has no id, since its line may be unreadable. Its line's number is the same.
        sent = self._sent_by_id.pop(record.pop("id", record["line"]))
        sent.batch.answers.put(Answer(sent.position, record))

    def _relay_messages(self) -> None:
        """Logs what the process says on standard error, and keeps the last of it."""
        has_failed = False
        with io.BufferedReader(self._stderr) as lines:
            for line in lines:
                message = line.decode(errors="replace").rstrip()
                self._last_messages.append(message)
                # An error ends the process, and `failure` then reports it.
                has_failed = has_failed or message.startswith("error: ")
                if not has_failed:
                    log.warning("mutagrade: %s", message)


def _integer_of_any_length(digits: str) -> int:
    """Parses an integer. `int` refuses over 4,300 digits, and a solver may return more."""
    return int(Decimal(digits))


def _after_fork_in_child() -> None:
    for stream in _streams:
        stream.disown()
    START_LOCK.release()


os.register_at_fork(
    before=START_LOCK.acquire,
    after_in_parent=START_LOCK.release,
    after_in_child=_after_fork_in_child,
)
