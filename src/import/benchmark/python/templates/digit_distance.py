def accepts(args: list[int], actual: object, expected: object) -> bool:
    """The two numbers may be lined up at their first digits, as expected, or at their last."""
    first, second = args
    distance = 0
    while first > 0 or second > 0:
        distance += abs(first % 10 - second % 10)
        first, second = first // 10, second // 10
    return actual in (expected, distance)
