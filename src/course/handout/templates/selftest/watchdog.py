"""Ending a child that goes over a limit on time or memory."""

from __future__ import annotations

import ctypes
import sys
from time import monotonic, process_time, sleep
from typing import NamedTuple, NoReturn

from worker.channel import MEMORY, SLOW, give_up

SECONDS_BETWEEN_LOOKS = 0.02
# Code that gets less than this share of the processor is asleep, and not just on a busy machine.
SHARE_WHILE_ASLEEP = 0.03


class Period(NamedTuple):
    """A call, or loading. All are in seconds."""

    limit: float
    cpu_at_start: float
    clock_at_start: float


class Watchdog:
    def __init__(self, limits: dict[str, int]) -> None:
        self.limits = limits
        self.period: Period | None = None
        self.most_bytes = peak_memory() + (limits["memory_mb"] << 20)

    def start(self, limit: str) -> None:
        self.period = Period(self.limits[limit] / 1000, process_time(), monotonic())

    def stop(self) -> None:
        self.check()
        self.period = None

    def watch(self) -> NoReturn:
        while True:
            sleep(SECONDS_BETWEEN_LOOKS)
            self.check()

    def check(self) -> None:
        if peak_memory() > self.most_bytes:
            give_up(MEMORY)
        period = self.period
        if period is None or Imports.depth:
            return
        cpu = process_time() - max(period.cpu_at_start, Imports.cpu_at_end)
        elapsed = monotonic() - max(period.clock_at_start, Imports.clock_at_end)
        if cpu > period.limit:
            give_up(SLOW, f"did not finish in {period.limit * 1000:.0f} ms of CPU time")
        if elapsed > 2 * period.limit + 1 and cpu < SHARE_WHILE_ASLEEP * elapsed:
            give_up(SLOW, f"slept or waited for over {2 * period.limit + 1:g} s")


class Imports:
    """A context in which a package is first imported. No call is charged for that time."""

    depth = 0
    cpu_at_end = 0.0
    clock_at_end = 0.0

    def __enter__(self) -> None:
        Imports.depth += 1

    def __exit__(self, *error: object) -> None:
        Imports.cpu_at_end, Imports.clock_at_end = process_time(), monotonic()
        Imports.depth -= 1


if sys.platform == "win32":

    def peak_memory() -> int:
        """The most bytes that this process has had in memory."""
        # This is a PROCESS_MEMORY_COUNTERS, whose PeakWorkingSetSize follows two 32-bit fields.
        counters = (ctypes.c_size_t * 10)()
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(
            this_process, counters, ctypes.sizeof(counters)
        )
        return int(counters[8 // ctypes.sizeof(ctypes.c_size_t)])

else:
    GET_USAGE = ctypes.CDLL(None).getrusage

    def peak_memory() -> int:
        """The most bytes that this process has had in memory."""
        # This is a struct rusage, whose ru_maxrss follows two times of two words each.
        usage = (ctypes.c_long * 32)()
        GET_USAGE(0, usage)
        return int(usage[4]) * (1 if sys.platform == "darwin" else 1024)
