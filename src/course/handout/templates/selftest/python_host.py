"""Loading Python with the grader's own loader, on a system that has no sandbox.

Nothing here protects anything. It only makes honest code meet what it would meet in grading.
"""

from __future__ import annotations

import _thread
import os
import sys
from types import ModuleType, SimpleNamespace
from typing import Any, Callable

from worker.channel import give_up
from worker.settings import FILE

from . import tags
from .watchdog import Imports

exit_at_once = os._exit
STARTS_A_PROCESS = ("os.system", "os.fork", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile")
USES_THE_NETWORK = ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo")
CHANGES_FILES = ("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate")
# What the grader's modules expect of `os`, and Windows lacks.
POSIX_ONLY = ("fork", "posix_spawn", "posix_spawnp")


def prepare() -> None:
    """Puts the grader's stand-ins in place."""
    sys.argv[:] = [FILE]
    lacking = [name for name in POSIX_ONLY if not hasattr(os, name)]
    vars(os).update(dict.fromkeys(lacking))
    if sys.platform == "win32":
        sys.modules["_posixsubprocess"] = ModuleType("_posixsubprocess")
        vars(sys.modules["_posixsubprocess"])["fork_exec"] = None
    if not hasattr(os, "pread"):
        vars(os)["pread"] = read_at
    from worker import loading, steps, surroundings  # noqa: F401

    # The stand-ins take a second thread for the script's own, and this one is not.
    vars(surroundings)["_thread"] = SimpleNamespace(_count=other_threads)
    vars(surroundings)["real_import"] = uncharged(surroundings.real_import)
    # Standard output is already the file that it must stay.
    output = os.dup(1)
    surroundings.install()
    os.dup2(output, 1)
    os.close(output)
    for name in lacking:
        delattr(os, name)
    if sys.platform == "win32":
        del sys.modules["_posixsubprocess"]
    sys.addaudithook(Confinement(surroundings).notice)


def load(entry: str, arguments: int, plan: dict[str, Any]) -> Callable[..., object]:
    from worker import loading

    return loading.load(entry, arguments, plan)


def read_at(descriptor: int, size: int, offset: int) -> bytes:
    os.lseek(descriptor, offset, os.SEEK_SET)
    return os.read(descriptor, size)


def other_threads() -> int:
    return _thread._count() - 1


def uncharged(import_module: Callable[..., object]) -> Callable[..., object]:
    from worker.surroundings import State

    def stand_in(*args: object) -> object:
        if not State.is_importing:
            return import_module(*args)
        with Imports():
            return import_module(*args)

    return stand_in


class Confinement:
    """Refuses files, processes and the network, as the sandbox would."""

    def __init__(self, surroundings: ModuleType) -> None:
        self.surroundings = surroundings
        folders = [sys.prefix, sys.base_prefix, *sys.path, "/dev", "/usr/share"]
        self.readable = tuple(os.path.normcase(os.path.abspath(it)) for it in folders if it)

    def notice(self, event: str, args: tuple[Any, ...]) -> None:
        state = self.surroundings.State
        if state.is_importing:
            return
        if event in CHANGES_FILES or (event == "open" and not self.may_open(args[0], args[2])):
            raise PermissionError(f"grading gives an answer no files, such as {args[0]!r}")
        if event in USES_THE_NETWORK:
            give_up(tags.FORBIDDEN, "uses the network, and grading forbids that")
        if event in STARTS_A_PROCESS or event == "subprocess.Popen":
            if not self.surroundings.is_an_inquiry():
                if not state.is_loading:
                    give_up(tags.FORBIDDEN, "starts a process, and grading forbids that")
                state.refused = self.surroundings.STARTS_A_PROCESS
            raise PermissionError("no process can be started here")

    def may_open(self, path: Any, flags: int) -> bool:
        if isinstance(path, int) or os.fsdecode(path) == os.devnull:
            return True
        if flags & (os.O_WRONLY | os.O_RDWR):
            return False
        # The working folder is empty, so a relative path finds nothing.
        name = os.path.normcase(os.fsdecode(path))
        return not os.path.isabs(name) or name.startswith(self.readable)
