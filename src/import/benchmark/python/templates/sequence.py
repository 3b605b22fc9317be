def accepts(args: list[object], actual: object, expected: list[object]) -> bool:
    """A tuple will do for a list."""
    return isinstance(actual, (list, tuple)) and list(actual) == expected
