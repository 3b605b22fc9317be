"""A child process: it loads one program, and calls it.

The program runs in a second thread, since only a new thread can be given the grader's large stack
on every system. The first thread keeps the limits.
"""

from __future__ import annotations

import binascii
import json
import os
import threading
import traceback
from typing import Any, Callable

from worker.errors import class_names, describe
from worker.values import Encoder, TooLarge, decode

from worker import channel

from . import abi, python_host, tags
from .case import CASE
from .watchdog import Watchdog

# Windows takes no larger a stack.
LARGEST_STACK = 255 << 20


class StrictEncoder(Encoder):
    """Raises at a part that is no value, since no result that has one can pass."""

    def text(self, tag: bytes, text: str) -> None:
        if tag == b"u":
            raise abi.NoValue(f"returned {text}")
        if any("\ud800" <= it <= "\udfff" for it in str.__iter__(text)):
            raise abi.NoValue("returned text that is not valid Unicode")
        super().text(tag, text)


def main(job_file: str) -> None:
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    folder = os.path.dirname(job_file)
    open_as(channel.REPLIES, os.path.join(folder, "responses"), os.O_WRONLY | os.O_APPEND)
    open_as(channel.CODE, os.path.join(folder, "code"), os.O_RDONLY)
    watchdog = Watchdog(job["limits"])
    threading.stack_size(min(CASE["stack_bytes"], LARGEST_STACK))
    threading.Thread(target=work, args=(job, watchdog), daemon=True).start()
    watchdog.watch()


def open_as(descriptor: int, path: str, flags: int) -> None:
    opened = os.open(path, flags | getattr(os, "O_BINARY", 0))
    if opened != descriptor:
        os.dup2(opened, descriptor)
        os.close(opened)


def work(job: dict[str, Any], watchdog: Watchdog) -> None:
    try:
        threading.stack_size(CASE["thread_stack_bytes"])
        if not job["library"]:
            python_host.prepare()
        channel.tell(tags.STARTED)
        watchdog.start("load_ms")
        if job["library"]:
            solve = abi.load(job["library"], job["entry"], job["compiler_folder"], watchdog)
        else:
            solve = python_host.load(job["entry"], job["arguments"], job["plan"])
        watchdog.stop()
        respond(tags.LOADED)
        for call in job["calls"]:
            respond(response_to(solve, decode(binascii.a2b_base64(call), 0)[0], watchdog))
    except BaseException:
        traceback.print_exc()
        channel.flush()
    python_host.exit_at_once(0)


def response_to(solve: Callable[..., object], args: Any, watchdog: Watchdog) -> bytes:
    encoder = StrictEncoder()
    watchdog.start("cpu_ms")
    try:
        result = solve(*args)
        # A generator does its work only now, so packing it has a limit too.
        watchdog.stop()
        watchdog.start("load_ms")
        encoder.add(result, 0)
        return bytes(encoder.out)
    except TooLarge:
        return tags.UNFIT + b"returned a result that is over the size limit"
    except abi.NoValue as why:
        return tags.UNFIT + str(why).encode(errors="replace")
    except abi.FailedStatus as why:
        return tags.ERROR + f"\n{why}".encode()
    except BaseException as error:
        return tags.ERROR + f"{class_names(error)}\n{describe(error)}".encode(errors="replace")
    finally:
        watchdog.stop()


def respond(response: bytes) -> None:
    channel.flush()
    try:
        channel.tell(tags.PRINTED, str(os.lseek(2, 0, os.SEEK_CUR)))
    except OSError:
        pass  # The answer closed its standard error.
    channel.send(response)
