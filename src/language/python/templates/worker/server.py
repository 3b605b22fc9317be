"""The fork server, and a worker's life from its fork to its last call.

src/protocol.rs and the sandbox's fork_server.rs describe what they say and hear.
"""

from __future__ import annotations

import _socket
import contextlib
import ctypes
import gc
import json
import os
import resource
import site
import sys
from collections.abc import Iterator
from os import _exit, fork, write
from struct import Struct
from time import monotonic, process_time
from typing import Any, Callable, NoReturn

from . import surroundings
from .channel import CRASH, SLOW, U32, flush, give_up, notify, requests, send
from .errors import class_names, describe
from .loading import load, warm_up
from .settings import FILE, SETTINGS
from .values import HEAD, decoder, encode

PR_SET_PDEATHSIG, SECCOMP_SET_MODE_FILTER, SIGKILL = 1, 1, 9
# Imported once here, so that no worker spends time on them.
COMMON = ("cmath", "collections", "functools", "itertools", "math", "typing")
OWN_ID = bytes(SETTINGS["own_id"])
I32, SETUP, PROGRAM = Struct("<i"), Struct("<Q8xQ8xi?"), Struct("HP")
SYSCALL, PRCTL = ctypes.CDLL(None, use_errno=True).syscall, ctypes.CDLL(None).prctl
FILTER = bytearray(1 << 15)  # The kernel takes no longer a filter.
FILTER_ADDRESS = ctypes.addressof(ctypes.c_char.from_buffer(FILTER))


def rounding_towards(mode: int, solve: Callable[..., object]) -> Callable[..., object]:
    """`solve`, run with the processor set to round in another direction than to the nearest."""
    fesetround = ctypes.CDLL(None).fesetround

    def directed(*args: object) -> object:
        fesetround(mode)
        try:
            return solve(*args)
        finally:
            fesetround(0)

    return directed


def confine(server: int, memory: int, ruleset: int | None, program: bytes) -> None:
    """The steps of `sandbox::confine_worker`."""
    if PRCTL(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) or os.getppid() != server:
        _exit(1)
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    if ruleset is not None:
        if SYSCALL(SETTINGS["landlock_restrict_self"], ruleset, 0):
            raise OSError(ctypes.get_errno(), "Landlock")
        os.close(ruleset)
    if program:
        FILTER[: len(program)] = program.replace(OWN_ID, I32.pack(os.getpid()))
        place = PROGRAM.pack(len(program) // 8, FILTER_ADDRESS)
        if SYSCALL(SETTINGS["seccomp"], SECCOMP_SET_MODE_FILTER, 0, place):
            raise OSError(ctypes.get_errno(), "seccomp")


def place_descriptors(received: list[int]) -> None:
    """Makes the first five descriptors numbers 1 to 5, and standard input empty."""
    # Descriptors arrive in rising order from 3, so no move overwrites one that is yet to move.
    for number, descriptor in enumerate(received[:5], start=1):
        os.dup2(descriptor, number)
        os.close(descriptor)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)


def take_bytes(data: bytes) -> tuple[bytes, bytes]:
    """The field that `data` starts with, which has its length before it, and the rest."""
    end = U32.size + U32.unpack_from(data)[0]
    return data[U32.size : end], data[end:]


def work(server: int, received: list[int]) -> NoReturn:
    """A worker's whole life: confine itself, load the solver, and then call it on request."""
    place_descriptors(received)
    frames = requests()
    setup = next(frames)
    memory, cpu_ms, rounding, is_traced = SETUP.unpack_from(setup)
    program, rest = take_bytes(setup[SETUP.size :])
    entry, rest = take_bytes(rest)
    plan, types = take_bytes(rest)
    count = HEAD.unpack_from(types)[1]
    confine(server, memory, received[5] if len(received) > 5 else None, program)
    notify()
    if is_traced:
        surroundings.unbuffer_stdout()
    solve = load(entry.decode(), count, json.loads(plan) if plan else {})
    if rounding:
        solve = rounding_towards(rounding, solve)
    flush()
    send(b"L")
    answer_calls(solve, frames, decoder(types[HEAD.size :][:count]), cpu_ms / 1000)


def answer_calls(
    solve: Callable[..., object],
    frames: Iterator[bytes],
    arguments: Callable[[bytes], Any],
    limit: float,
) -> NoReturn:
    """Calls `solve` on each frame's arguments, with `limit` seconds of CPU time for each call."""
    began, stale_at = 0.0, 0.0
    runaways = surroundings.Runaways()
    while True:
        try:
            args = arguments(next(frames))
        except BaseException as error:
            give_up(CRASH, describe(error))
        # The CPU clock is costly to read, so it is left alone until some time has passed.
        if monotonic() > stale_at:
            began, stale_at = process_time(), monotonic() + 0.00025
        try:
            result = solve(*args)
            too_slow = monotonic() > stale_at and process_time() > began + limit
            reply = encode(result)
            del result
            if runaways.in_a_row:
                runaways.end_row()
        except BaseException as error:
            too_slow = monotonic() > stale_at and process_time() > began + limit
            text = f"E{class_names(error):.1000}\n{describe(error)}"
            reply = text.encode(errors="replace")[:7000]
            if isinstance(error, RecursionError):
                runaways.add()
        if too_slow:
            give_up(SLOW)
        del args
        flush()
        send(reply)


def set_thread_stack() -> None:
    """Sets the stack of new threads, which the C library would make as large as the main one's."""
    libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(256)
    libc.pthread_attr_init(attributes)
    libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(SETTINGS["thread_stack"]))
    libc.pthread_setattr_default_np(attributes)


def prepare() -> None:
    """Does once what `site` would have done, and what every worker would do alike."""
    set_thread_stack()
    sys.argv[:] = [FILE]
    del os.environ["LD_BIND_NOW"]
    sys.prefix = sys.exec_prefix = SETTINGS["prefix"]
    site.setquit()
    for name in COMMON:
        with contextlib.suppress(ImportError):
            __import__(name)
    sys.path[:] = SETTINGS["path"]
    # First uses set up caches and tables. Done here, no worker pays for that in copied pages.
    for _ in range(20):
        warm_up()
        encode([decoder(b"d")(bytes(14)), encode([1.0])])
    surroundings.install()
    gc.freeze()


def serve() -> None:
    """Forks a worker for each request, and reports its id and then how it ended."""
    control = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 0)
    server, previous = os.getpid(), 0
    while attached := control.recvmsg(1, _socket.CMSG_SPACE(6 * I32.size))[1]:
        received = [number for (number,) in I32.iter_unpack(attached[0][2])]
        if previous:
            os.waitpid(previous, 0)
        try:
            previous = fork()
        except OSError as error:
            write(0, I32.pack(-(error.errno or 1)))
            return
        if not previous:
            try:
                work(server, received)
            except BaseException as error:
                write(2, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
            finally:
                _exit(1)
        for descriptor in received:
            os.close(descriptor)
        write(0, I32.pack(previous))
        end = os.waitid(os.P_PID, previous, os.WEXITED | os.WNOWAIT)
        status = end.si_status if end else 0
        write(0, I32.pack(status << 8 if end and end.si_code == os.CLD_EXITED else status))
    if previous:
        os.waitpid(previous, 0)
    _exit(0)


def main() -> None:
    prepare()
    serve()
