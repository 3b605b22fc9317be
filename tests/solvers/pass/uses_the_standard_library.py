import asyncio, dataclasses, datetime, decimal, hashlib, logging, multiprocessing, random, statistics, unittest, uuid
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

@dataclasses.dataclass
class Result:
    value: "float"


def solve(x, n):
    with ThreadPoolExecutor(8) as pool:
        parts = list(pool.map(lambda _: Fraction(x), range(n)))
    print("\x1b[2J\0]]>\ud800", uuid.uuid4(), datetime.datetime.now(), hashlib.sha256(b"").hexdigest())
    return Result(float(sum(parts))).value
