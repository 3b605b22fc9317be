"""Compares the two ways round, on a compass from 0 to 359."""


def solve(start: int, targets: list[int], max_turn: int) -> list[int]:
    compass = start % 360
    result = []
    for target in targets:
        up, down = (target - compass) % 360, (compass - target) % 360
        compass += min(up, max_turn) if up < down else -min(down, max_turn)
        compass %= 360
        result.append(compass if compass < 180 else compass - 360)
    return result
