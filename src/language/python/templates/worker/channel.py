"""The worker's side of src/protocol.rs."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from os import _exit, read, write
from struct import Struct
from typing import Any, NoReturn

from .settings import SETTINGS

REPLIES, REQUESTS, CODE = 3, 4, 5
MOST_UNANNOUNCED = SETTINGS["most_unannounced"]
U32 = Struct("<I")

# The tags of `protocol::Trouble`.
CRASH, MEMORY, SLOW, NO_SOLVE, UNPARSABLE = b"C", b"M", b"T", b"N", b"P"
UNDEFINED, NEEDS_STEPS, STUCK, INDISPENSABLE = b"D", b"G", b"K", b"I"
# The tags of `Response::Step`, and of `protocol::Aside`.
STEP, NOTE, FOR_A_PERSON, IF_IT_FAILS, IMPORTING, RECURSIVE = b"S", b"n", b"p", b"f", b"i", b"r"

# How many bytes have been sent since the grader was last woken.
unannounced = 0


def notify() -> None:
    """Wakes the grader, so that it reads the responses that have gathered."""
    global unannounced
    unannounced = 0
    write(REQUESTS, b"!")


def requests() -> Iterator[bytes]:
    """The body of each frame that the grader sends. The worker ends when there are no more."""
    waiting = bytearray()
    while True:
        if len(waiting) >= 4 and len(waiting) >= (end := 4 + U32.unpack_from(waiting)[0]):
            yield bytes(waiting[4:end])
            del waiting[:end]
            continue
        if unannounced:
            notify()
        if not (more := read(REQUESTS, 1 << 16)):
            _exit(1)
        waiting += more


def send(body: bytes | bytearray) -> None:
    """Writes one response. If it might fill the pipe, the grader is woken after its first byte."""
    global unannounced
    frame = U32.pack(len(body)) + body
    unannounced += len(frame)
    if unannounced > MOST_UNANNOUNCED:
        sent = write(REPLIES, frame[:1])
        notify()
    else:
        sent = write(REPLIES, frame)
    while sent < len(frame):
        sent += write(REPLIES, memoryview(frame)[sent:])


def tell(tag: bytes, text: str = "") -> None:
    """Sends a response that is a tag and some text."""
    send(tag + text.encode(errors="replace")[:6000])


def flush() -> None:
    """Sends on what the solver has printed, also through a wrapper of its own."""
    stream, original = getattr(sys, "stdout", None), sys.__stdout__
    flush_stream(stream)
    if stream is not original:
        flush_stream(original)
    flush_stream(sys.__stderr__)


def flush_stream(stream: Any) -> None:
    try:
        stream.flush()
    except Exception:
        return  # The submission closed it, or put something else in its place.


def give_up(trouble: bytes, why: str = "") -> NoReturn:
    """Sends the response that ends a worker, and exits."""
    flush()
    tell(trouble, why)
    _exit(1)
