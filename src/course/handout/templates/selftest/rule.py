"""When a result counts as the expected one. It follows `value/conform.rs` and `judge/rule/`."""

from __future__ import annotations

import math
from collections import deque
from typing import Any

from worker.values import frozen

from .case import CASE, RESULT, Type

# The number of decimal places, or None under a tolerance.
PLACES: int | None = CASE["precision"].get("places")
TOLERANCE: dict[str, float] = CASE["precision"].get("tolerance", {})
SEQUENCES = (list, tuple)
SETS = (set, frozenset)


class Unfit(Exception):
    """A part of a result is not of the case's type."""


def conform_result(value: Any, is_native: bool) -> Any:
    """A result in the one form of the case's type, which is the form that a checker gets."""
    if CASE["has_one_named_result"] and not isinstance(value, SEQUENCES):
        value = [value]
    return conform(RESULT, value, is_native)


def conform(ty: Type, value: Any, is_native: bool) -> Any:
    kind, parts = ty
    if kind == "python" or (kind, type(value)) in (("bool", bool), ("string", str), ("f64", float)):
        return value
    if kind == "json":
        return conform_json(value)
    if kind == "option":
        return None if value is None else conform(parts[0], value, is_native)
    if kind == "f64" and type(value) is int:
        return float(value) if abs(value) < 1e308 and float(value) == value else value
    if kind == "i64" and is_an_integer(value):
        return int(value)
    if kind == "list" and isinstance(value, SEQUENCES):
        return [conform(parts[0], item, is_native) for item in value]
    if kind == "tuple" and isinstance(value, SEQUENCES) and len(value) == len(parts):
        return tuple(conform(part, item, is_native) for part, item in zip(parts, value))
    if kind == "set" and isinstance(value, SEQUENCES + SETS):
        items = {frozen(conform(parts[0], item, is_native)) for item in value}
        if len(items) < len(value):
            raise Unfit("a set has no repeats")
        return items
    if kind == "map" and isinstance(value, list if is_native else dict):
        entries = {}
        for key, item in value.items() if isinstance(value, dict) else value:
            entries[frozen(conform(parts[0], key, is_native))] = conform(parts[1], item, is_native)
        if len(entries) < len(value):
            raise Unfit("a map has each key once")
        return entries
    if value is None and ty is RESULT:
        raise Unfit("did you print instead of returning?")
    length = f" of {len(parts)}" if kind == "tuple" else ""
    raise Unfit(f"{value!r:.60} is not of the type {kind}{length}")


def is_an_integer(value: Any) -> bool:
    if type(value) is float and value.is_integer():
        # A large float may be another integer, rounded. Only the default rule lets it stand.
        return abs(value) < 2**53 or (PLACES == 6 and CASE["checker"] is None)
    return type(value) is int and -(2**63) <= value < 2**63


def conform_json(value: Any) -> Any:
    if isinstance(value, float) and math.isinf(value):
        return CASE["infinities"][value < 0]
    if isinstance(value, SEQUENCES):
        return [conform_json(item) for item in value]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: conform_json(item) for key, item in value.items()}
    if isinstance(value, (dict, bytes, complex, *SETS)):
        raise Unfit(f"JSON cannot hold {value!r:.60}")
    return value


def matches(actual: Any, expected: Any) -> bool:
    """Whether a conformed result is the expected one, under the case's rule."""
    return same(RESULT, actual, expected, CASE["any_order"])


def same(ty: Type, actual: Any, expected: Any, any_order: bool = False) -> bool:
    if ty.kind == "option":
        return same(ty.parts[0], actual, expected, any_order)
    if is_a_number(ty, actual) and is_a_number(ty, expected):
        return same_number(actual, expected)
    # All that is inside a `json` or a `python` value is of that type too.
    parts = ty.parts or (ty, ty)
    if isinstance(actual, SETS) and isinstance(expected, SETS):
        return same_in_any_order(parts[0], list(actual), list(expected))
    if type(actual) is not type(expected):
        return False
    if isinstance(actual, dict):
        entry = Type("tuple", parts)
        return same_in_any_order(entry, list(actual.items()), list(expected.items()))
    if not isinstance(actual, SEQUENCES):
        return bool(actual == expected)
    if len(actual) != len(expected):
        return False
    if ty.kind == "tuple":
        return all(same(part, a, e, any_order) for part, a, e in zip(parts, actual, expected))
    if any_order:
        return same_in_any_order(parts[0], list(actual), list(expected))
    return all(same(parts[0], a, e) for a, e in zip(actual, expected))


def is_a_number(ty: Type, value: Any) -> bool:
    return type(value) in (int, float, complex) or (type(value) is bool and ty.kind == "python")


def rounded(number: Any) -> Any:
    if PLACES is None or isinstance(number, int):
        return number
    if isinstance(number, complex):
        return complex(round(number.real, PLACES), round(number.imag, PLACES))
    return round(number, PLACES)


def same_number(actual: Any, expected: Any) -> bool:
    if rounded(actual) == rounded(expected):
        return True
    if PLACES is not None or (isinstance(actual, int) and isinstance(expected, int)):
        return False
    try:
        gap = abs(complex(actual) - complex(expected))
        return math.isfinite(gap) and gap <= TOLERANCE["abs"] + TOLERANCE["rel"] * abs(expected)
    except OverflowError:
        return False


def sort_key(value: Any) -> tuple[Any, ...]:
    """A key that orders any two values, and is the same for those that are equal once rounded."""
    if isinstance(value, (int, float, complex)):
        return ("number", rounded(value).real, rounded(value).imag)
    if isinstance(value, SEQUENCES):
        return (type(value).__name__, [sort_key(item) for item in value])
    if isinstance(value, SETS):
        return ("set", sorted(sort_key(item) for item in value))
    if isinstance(value, dict):
        return ("dict", sorted(sort_key(entry) for entry in value.items()))
    return (type(value).__name__, value)


def same_in_any_order(ty: Type, actual: list[Any], expected: list[Any]) -> bool:
    """Whether the items can all be put in pairs that are the same."""
    if len(actual) != len(expected):
        return False
    actual, expected = sorted(actual, key=sort_key), sorted(expected, key=sort_key)
    # The place of the actual item that each expected one is paired with.
    partners = {at: at for at in range(len(actual)) if same(ty, actual[at], expected[at])}
    unpaired = [at for at in range(len(actual)) if at not in partners]
    return all(find_partner(ty, at, actual, expected, partners) for at in unpaired)


def find_partner(
    ty: Type, start: int, actual: list[Any], expected: list[Any], partners: dict[int, int]
) -> bool:
    """Pairs one more actual item, for which others may have to change their partners."""
    # For each expected item that is reached: who would take it, and what they would give up.
    reached: dict[int, tuple[int, int | None]] = {}
    waiting: deque[tuple[int, int | None]] = deque([(start, None)])
    while waiting:
        taker, gives_up = waiting.popleft()
        for wanted, item in enumerate(expected):
            if wanted in reached or not same(ty, actual[taker], item):
                continue
            reached[wanted] = (taker, gives_up)
            if wanted in partners:
                waiting.append((partners[wanted], wanted))
                continue
            free: int | None = wanted
            while free is not None:
                partners[free], free = reached[free]
            return True
    return False
