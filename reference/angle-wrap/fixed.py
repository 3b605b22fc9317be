def wrap(angle: int) -> int:
    return (angle + 180) % 360 - 180


def solve(start: int, targets: list[int], max_turn: int) -> list[int]:
    heading = start
    headings = []
    for target in targets:
        turn = min(max(wrap(target - heading), -max_turn), max_turn)
        heading = wrap(heading + turn)
        headings.append(heading)
    return headings
