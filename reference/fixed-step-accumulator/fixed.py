LONGEST_FRAME_MS = 100


def solve(frames_ms: list[int], tick_ms: int, v0: float, a: float) -> tuple[list[float], int]:
    h = tick_ms / 1000.0
    x = 0.0
    v = v0
    pending = 0
    ticks = 0
    drawn = []
    for frame in frames_ms:
        pending += min(frame, LONGEST_FRAME_MS)
        while pending >= tick_ms:
            v += h * a
            x += h * v
            pending -= tick_ms
            ticks += 1
        drawn.append(x + v * pending / 1000.0)
    return drawn, ticks
