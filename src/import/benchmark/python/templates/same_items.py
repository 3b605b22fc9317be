from typing import Any


def accepts(args: list[object], actual: Any, expected: Any) -> bool:
    """The results are compared as sets."""
    try:
        return set(actual) == set(expected)
    except TypeError:
        return False
