"""Prints floats at and beside rounding ties, each with CPython's round(x, 6), as bit patterns."""

import math
import random
import struct

random.seed(1)
values = [0.0, 5e-324, 5e-7, 1e15 + 0.5, 1e22, 1.7976931348623157e308, math.inf]
# An odd number of 128ths ends in a 5 at the seventh place, so it is a tie exactly.
values += [n / 128 for n in range(1, 4000, 2)]
for _ in range(20_000):
    tie = (random.randrange(10 ** random.randint(1, 15)) + 0.5) / 1e6
    values += [math.nextafter(tie, 0), tie, math.nextafter(tie, math.inf)]
    values += [tie + random.choice([-1, 1]) * 10 ** random.uniform(-12, -6)]
for x in values + [-x for x in values]:
    print(*struct.unpack("2Q", struct.pack("2d", x, round(x, 6))))
