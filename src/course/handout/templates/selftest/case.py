"""The case that this script tests, and the two ways in which a test can end early."""

from __future__ import annotations

from typing import Any, NamedTuple

from worker.settings import SETTINGS

# What `selftest.rs` wrote of the case.
CASE: dict[str, Any] = SETTINGS["case"]
ENTRY: str = CASE["entry"]
LIMITS: dict[str, int] = CASE["limits"]


class Refused(Exception):
    """The answer fails before any fixture is run, as when it does not compile."""


class CannotTell(Exception):
    """This machine cannot show whether the answer passes."""


class Type(NamedTuple):
    """A contract's type, such as the kind `list` with the one part `f64`."""

    kind: str
    parts: tuple[Type, ...] = ()

    def lowered(self) -> Type:
        """The type as the C ABI has it: a set is a list, and a map is a list of pairs."""
        parts = tuple(part.lowered() for part in self.parts)
        if self.kind == "map":
            return Type("list", (Type("tuple", parts),))
        return Type("list" if self.kind == "set" else self.kind, parts)


def read_type(written: list[Any]) -> Type:
    return Type(written[0], tuple(read_type(part) for part in written[1]))


# All the arguments, as one tuple.
ARGS = read_type(CASE["args"])
RESULT = read_type(CASE["result"])
