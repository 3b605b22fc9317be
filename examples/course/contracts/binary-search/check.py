def accepts(args, actual, expected):
    xs, target = args
    if target not in xs:
        return actual == -1 or f"{target} is not in the list, so the result must be -1"
    return 0 <= actual < len(xs) and xs[actual] == target
