"""Calling a compiled answer through the C ABI. It follows `worker/abi/`."""

from __future__ import annotations

import ctypes
import functools
import json
import os
import sys
from typing import Any, Callable, NoReturn

from worker.channel import CRASH, MEMORY, give_up
from worker.values import MAX_VALUES, TooLarge

from . import tags
from .case import ARGS, CASE, RESULT, Type
from .watchdog import Watchdog

# What the C++ entry point returns when memory has run out.
OUT_OF_MEMORY_STATUS = 0x4D656D6F
# What every byte of a result holds until the answer writes it. It makes no bool and no address.
UNWRITTEN_BYTE = 0x7B
NEVER_WRITTEN = "a part of the result was never written"
# Room after the result, so that an answer that writes one field too many spoils nothing.
SPARE_BYTES = 128
SCALARS = {"f64": ctypes.c_double, "i64": ctypes.c_int64, "bool": ctypes.c_uint8}


class NoValue(Exception):
    """A call gave something that no fixture can expect."""


class FailedStatus(Exception):
    """A call gave an error in its language's way."""


@functools.cache
def fields_of(ty: Type) -> list[Any]:
    if ty.kind == "list":
        return [ctypes.c_void_p, ctypes.c_size_t]
    parts = [c_type(part) for part in ty.parts]
    return [ctypes.c_uint8, *parts] if ty.kind == "option" else parts


@functools.cache
def c_type(ty: Type) -> Any:
    """The C layout of a lowered type. A struct's fields are `_0`, `_1` and so on."""
    if ty.kind in ("string", "json"):
        return ctypes.c_void_p
    if ty.kind in SCALARS:
        return SCALARS[ty.kind]
    fields = [(f"_{at}", part) for at, part in enumerate(fields_of(ty))]
    return type(ty.kind, (ctypes.Structure,), {"_fields_": fields})


def to_c(ty: Type, value: Any, kept: list[Any]) -> Any:
    """A value in its C layout. All that it points to is added to `kept`."""
    if ty.kind in SCALARS:
        return value
    if ty.kind == "tuple":
        return c_type(ty)(*[to_c(part, item, kept) for part, item in zip(ty.parts, value)])
    if ty.kind == "option":
        return c_type(ty)() if value is None else c_type(ty)(1, to_c(ty.parts[0], value, kept))
    if ty.kind == "list":
        items = [to_c(ty.parts[0], item, kept) for item in value]
        kept.append((c_type(ty.parts[0]) * (len(items) + 1))(*items))
        return c_type(ty)(ctypes.addressof(kept[-1]), len(items))
    kept.append(ctypes.create_string_buffer(value.encode()))
    return ctypes.addressof(kept[-1])


def from_c(ty: Type, address: int) -> Any:
    """The value of a lowered type that is at an address."""
    layout = c_type(ty)
    if ty.kind == "tuple":
        offsets = [getattr(layout, f"_{at}").offset for at in range(len(ty.parts))]
        return [from_c(part, address + offset) for part, offset in zip(ty.parts, offsets)]
    if ty.kind == "option":
        is_some = from_c(Type("bool"), address)
        return from_c(ty.parts[0], address + layout._1.offset) if is_some else None
    if ty.kind == "list":
        length = scalar(ctypes.c_size_t, address + layout._1.offset)
        if length > MAX_VALUES:
            raise TooLarge
        start = pointer(address) if length else 0
        size = ctypes.sizeof(c_type(ty.parts[0]))
        return [from_c(ty.parts[0], start + at * size) for at in range(length)]
    if ty.kind in ("string", "json"):
        try:
            text = ctypes.string_at(pointer(address)).decode()
            return text if ty.kind == "string" else json.loads(text, parse_constant=refuse)
        except ValueError as why:
            raise NoValue(f"returned text that is not UTF-8, or not JSON: {why}") from None
    value = scalar(layout, address)
    if ty.kind == "bool" and value > 1:
        raise NoValue(f"returned the byte {value}, which is no bool")
    return bool(value) if ty.kind == "bool" else value


def refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def scalar(layout: Any, address: int) -> Any:
    if set(ctypes.string_at(address, ctypes.sizeof(layout))) == {UNWRITTEN_BYTE}:
        raise NoValue(NEVER_WRITTEN)
    return layout.from_address(address).value


def pointer(address: int) -> int:
    target: int | None = scalar(ctypes.c_void_p, address)
    if not target:
        raise NoValue("returned a null pointer, or a string with a NUL in it")
    return target


def load(
    library: str, symbol: str, compiler_folder: str, watchdog: Watchdog
) -> Callable[..., object]:
    """Loads a library, and gives a function of lowered values that calls it."""
    c_libraries: list[str | None] = [None]
    if sys.platform == "win32":
        os.add_dll_directory(compiler_folder)
        c_libraries = ["ucrtbase", "msvcrt"]
    try:
        entry = ctypes.CDLL(library)[symbol]
    except (OSError, AttributeError) as why:
        give_up(tags.UNLOADABLE, str(why))
    flushes = [ctypes.CDLL(name).fflush for name in c_libraries]
    args_type, result_type = ARGS.lowered(), RESULT.lowered()

    def solve(*args: object) -> object:
        # The limit on a call is not for the conversions around it.
        watchdog.start("load_ms")
        kept: list[Any] = []
        c_args = to_c(args_type, args, kept)
        size = ctypes.sizeof(c_type(result_type)) + SPARE_BYTES
        out = ctypes.create_string_buffer(bytes([UNWRITTEN_BYTE]) * size)
        try:
            watchdog.start("cpu_ms")
            status = entry(ctypes.byref(c_args), out)
            watchdog.stop()
            for flush in flushes:
                flush(None)
            if status == OUT_OF_MEMORY_STATUS:
                give_up(MEMORY)
            if status == CASE["misfit_status"]:
                raise NoValue(from_c(Type("string"), ctypes.addressof(out)))
            if status:
                raise FailedStatus(f"ended with an error (status {status})")
            return from_c(result_type, ctypes.addressof(out))
        except OSError as why:
            # This is how ctypes tells of a crash on Windows.
            give_up(CRASH, f"crashed: {why}")

    return solve
