def accepts(args: list[object], actual: object, expected: object) -> bool:
    """Any value will do that is true, or false, where the expected one is."""
    return bool(actual) == bool(expected)
