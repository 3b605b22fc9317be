def accepts(args: list[object], actual: object, expected: object) -> bool:
    """A bool says whether there is a match, and so does whether any other value is None."""
    return is_found(actual) == is_found(expected)


def is_found(result: object) -> bool:
    return result is not None and result is not False
