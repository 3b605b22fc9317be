"""What the package's tests share. They test whichever `mutagrade` package Python imports."""

import faulthandler
import logging
import os
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

RIGHT = "def solve(x):\n    return 2 * x\n"
WRONG = "def solve(x):\n    return 3 * x\n"
RIGHT_C = "long solve(long x) { return 2 * x; }\n"
# This names its process, so that a test can wait until it runs. It times out after a minute.
SPINNING = """\
import ctypes
def solve(x):
    ctypes.CDLL(None).prctl(15, b"spinning", 0, 0, 0)
    while True: pass
"""
CONTRACT = """\
statement = "Double x."
aliases = ["Toy/7", "7"]
args = [{ name = "x", type = "i64" }]
returns = "i64"
"""
SUITE_FILES = {
    "grader.toml": "[limits]\ncpu_ms = 60000\n",
    "contracts/double/contract.toml": CONTRACT,
    "contracts/double/fixtures.jsonl": '{"args": [4], "expected": 8}\n',
    "reference/double/fixed.py": RIGHT,
    "reference/double/broken.py": "def solve(x):\n    return x\n",
}


def sample(code, **keys):
    return {"task_id": "double", "completion": code, **keys}


def processes():
    """The folder in /proc of each live process, by its parent's id."""
    by_parent = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if state != "Z":
            by_parent.setdefault(int(parent), []).append(folder)
    return by_parent


def descendants(process_id=None):
    """The folders in /proc of all the processes below one, by default below this one."""
    by_parent = processes()
    found = list(by_parent.get(process_id or os.getpid(), []))
    for folder in found:
        found += by_parent.get(int(folder.name), [])
    return found


def read(path):
    """A file in /proc, or nothing if its process has gone."""
    try:
        return path.read_text()
    except OSError:
        return ""


def graders():
    """The arguments of each `mutagrade stream` that this process has started, by its id."""
    found = {}
    for folder in processes().get(os.getpid(), []):
        arguments = read(folder / "cmdline").split("\0")
        if arguments[1:2] == ["stream"]:
            found[int(folder.name)] = arguments
    return found


def wait_until(condition):
    while not condition():
        time.sleep(0.05)


def wait_for_a_spinning_solver():
    wait_until(lambda: any(read(folder / "comm") == "spinning\n" for folder in descendants()))


class SuiteTest(unittest.TestCase):
    """A test with a suite of one case, `double`, in the folder `self.suite`."""

    @classmethod
    def setUpClass(cls):
        cache = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cache.cleanup)
        environment = mock.patch.dict(os.environ, MUTAGRADE_CACHE=cache.name)
        environment.start()
        cls.addClassCleanup(environment.stop)
        logging.getLogger("mutagrade").addHandler(logging.NullHandler())

    def setUp(self):
        # A deadlock should fail the tests, not hang them.
        faulthandler.dump_traceback_later(200, exit=True)
        self.addCleanup(faulthandler.cancel_dump_traceback_later)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.suite = Path(folder.name)
        for name, text in SUITE_FILES.items():
            (self.suite / name).parent.mkdir(parents=True, exist_ok=True)
            (self.suite / name).write_text(text)

    def without_a_c_compiler(self):
        """Makes every C sample a fault of the grader's."""
        with (self.suite / "grader.toml").open("a") as config:
            config.write('[toolchains]\nc = "/no/such/compiler"\n')
