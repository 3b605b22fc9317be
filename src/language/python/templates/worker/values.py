"""Arguments and results as the bytes that src/value/codec.rs describes."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterator, MappingView
from struct import Struct
from typing import Any, Callable

from .settings import SETTINGS

MAX_VALUES, MAX_BYTES, MAX_DEPTH = SETTINGS["result_limits"]
MOST_DIGITS = 10_000
# Gives the two parts of a complex number, whatever a subclass says that they are.
COMPLEX_PARTS = vars(complex)["__getnewargs__"]
FLOAT, COMPLEX, INTEGER, HEAD = Struct("<cd"), Struct("<cdd"), Struct("<cq"), Struct("<cI")
# What counts as a list of the items that it gives.
SEQUENCES = (range, deque, Iterator, MappingView)
CONSTANTS = {ord("n"): None, ord("t"): True, ord("f"): False}


class TooLarge(Exception):
    """A result is over one of the limits."""


class Encoder:
    """Turns a result into plain values. Only those are compared, so no `__eq__` can cheat."""

    def __init__(self) -> None:
        self.out = bytearray(b"V")
        self.values = 1

    def text(self, tag: bytes, text: str) -> None:
        try:
            data = str.encode(text)
        except UnicodeError:
            tag, data = b"u", b"text that is not valid Unicode"
        self.data(tag, data)

    def data(self, tag: bytes, data: bytes) -> None:
        if len(data) > MAX_BYTES:
            raise TooLarge
        self.out += HEAD.pack(tag, len(data)) + data

    def add(self, value: Any, depth: int) -> None:
        kind = type(value)
        if issubclass(kind, float):
            self.out += FLOAT.pack(b"d", float.__float__(value))
        elif value is None or kind is bool:
            self.out += b"n" if value is None else b"t" if value else b"f"
        elif issubclass(kind, int):
            self.integer(int.__int__(value))
        elif issubclass(kind, str):
            self.text(b"s", value)
        elif depth > MAX_DEPTH:
            raise TooLarge
        elif issubclass(kind, list):
            self.items(b"[", list.__iter__(value), depth)
        elif issubclass(kind, tuple):
            self.items(b"(", tuple.__iter__(value), depth)
        elif issubclass(kind, dict):
            self.items(b"D", iter(dict.items(value)), depth)
        elif issubclass(kind, set):
            self.items(b"S", set.__iter__(value), depth)
        elif issubclass(kind, frozenset):
            self.items(b"S", frozenset.__iter__(value), depth)
        elif issubclass(kind, bytes):
            self.data(b"b", bytes.__getitem__(value, slice(MAX_BYTES + 1)))
        elif issubclass(kind, bytearray):
            self.data(b"b", bytes(bytearray.__getitem__(value, slice(MAX_BYTES + 1))))
        elif issubclass(kind, complex):
            self.out += COMPLEX.pack(b"c", *COMPLEX_PARTS(value))
        elif issubclass(kind, SEQUENCES):
            self.items(b"[", iter(value), depth)
        else:
            self.foreign(value, depth)

    def integer(self, n: int) -> None:
        """Adds an integer in the narrowest form that holds it exactly."""
        if -(2**63) <= n < 2**63:
            self.out += INTEGER.pack(b"i", n)
        else:
            self.data(b"B", n.to_bytes(n.bit_length() // 8 + 1, "little", signed=True))

    def items(self, tag: bytes, items: Iterator[Any], depth: int) -> None:
        """Adds a container. Its length is filled in last, since a generator has none."""
        start, count = len(self.out), 0
        self.out += HEAD.pack(tag, 0)
        for item in items:
            count += 1
            self.values += 1
            if tag == b"D":
                key, item = item
                self.values += 1
                self.add(key, depth + 1)
            if self.values > MAX_VALUES or len(self.out) > MAX_BYTES:
                raise TooLarge
            self.add(item, depth + 1)
        HEAD.pack_into(self.out, start, tag, count)

    def foreign(self, value: Any, depth: int) -> None:
        """Adds a library's value as the plain one that it holds. Any other object is no value."""
        if is_a(value, "fractions", "Fraction") or is_a(value, "decimal", "Decimal"):
            self.add(plain_number(value), depth + 1)
        elif is_a(value, "re", "Match"):
            self.add(True, depth)
        elif is_a(value, "numpy", "floating"):
            self.add(float(value), depth)
        elif (
            is_a(value, "numpy", "ndarray")
            or is_a(value, "numpy", "generic")
            or is_a(value, "array", "array")
        ):
            self.add(value.tolist(), depth + 1)
        else:
            self.text(b"u", f"an object of type {type(value).__name__:.60}")


def is_a(value: object, module: str, name: str) -> bool:
    """Whether a value is of a library's class. Only an imported library has any."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and issubclass(type(value), kind)


def plain_number(number: Any) -> int | float:
    """A Fraction or a Decimal as an int if it is whole, and otherwise as the nearest float."""
    # The exact ratio of a Decimal such as 1e-999999999 would take hours to work out.
    if is_a(number, "decimal", "Decimal") and abs(number.adjusted()) > MOST_DIGITS:
        return float(number)
    try:
        numerator, denominator = number.as_integer_ratio()
        return int(numerator) if denominator == 1 else float(numerator / denominator)
    except (OverflowError, ValueError):
        if is_a(number, "fractions", "Fraction"):
            return float("inf" if number > 0 else "-inf")
        return float("nan" if number.is_nan() else number)


def encode(result: Any) -> bytes | bytearray:
    """The response for a result. A flat list of floats, the usual one, takes a shorter path."""
    if (type(result) is list or type(result) is tuple) and len(result) <= MAX_VALUES // 2:
        floats = [FLOAT.pack(b"d", item) for item in result if type(item) is float]
        if len(floats) == len(result):
            tag = b"[" if type(result) is list else b"("
            return b"V" + HEAD.pack(tag, len(floats)) + b"".join(floats)
    encoder = Encoder()
    try:
        encoder.add(result, 0)
        if len(encoder.out) > MAX_BYTES:
            raise TooLarge
    except TooLarge:
        encoder = Encoder()
        limits = f"{MAX_VALUES} values, {MAX_BYTES >> 20} MiB or {MAX_DEPTH} levels"
        encoder.text(b"u", f"over the result size limit of {limits}")
    return encoder.out


def decode(data: bytes, at: int) -> tuple[Any, int]:
    """The value that starts at `at`, and where it ends."""
    tag = data[at]
    if tag == 100:  # d
        return FLOAT.unpack_from(data, at)[1], at + 9
    if tag == 105:  # i
        return INTEGER.unpack_from(data, at)[1], at + 9
    if tag == 73:  # I
        return int.from_bytes(data[at + 1 : at + 17], "little", signed=True), at + 17
    if tag in CONSTANTS:
        return CONSTANTS[tag], at + 1
    if tag == 99:  # c
        return complex(*COMPLEX.unpack_from(data, at)[1:]), at + 17
    kind, length = HEAD.unpack_from(data, at)
    at += 5
    if kind == b"s":
        return data[at : at + length].decode(), at + length
    if kind == b"b":
        return data[at : at + length], at + length
    if kind == b"B":
        return int.from_bytes(data[at : at + length], "little", signed=True), at + length
    items = []
    for _ in range(2 * length if kind in b"{D" else length):
        item, at = decode(data, at)
        items.append(item)
    if kind in b"{D":
        return dict(zip(map(frozen, items[::2]), items[1::2])), at
    if kind == b"S":
        return set(map(frozen, items)), at
    return tuple(items) if kind == b"(" else items, at


def frozen(value: Any) -> Any:
    """The value as a set can hold it: a list is a tuple, and a set is a frozenset."""
    if type(value) in (list, tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if type(value) is set else value


def decoder(types: bytes) -> Callable[[bytes], Any]:
    """A function from a call's frame to its arguments. Numbers alone are unpacked in one step."""
    if not types.strip(b"dq"):
        return Struct(b"<5x" + types.replace(b"d", b"xd").replace(b"q", b"xq")).unpack
    return lambda frame: decode(frame, 0)[0]
