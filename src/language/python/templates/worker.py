"""mutagrade's fork server for Python, and the worker that each fork becomes.

src/protocol.rs and the sandbox's fork_server.rs describe what it says and hears. It must run on
Python 3.9.
"""

from __future__ import annotations

import _random
import _socket
import builtins
import contextlib
import ctypes
import gc
import json
import linecache
import os
import resource
import site
import sys
import traceback
from collections import deque
from collections.abc import Iterator, MappingView
from importlib.machinery import ModuleSpec
from os import _exit, read, write
from struct import Struct
from time import monotonic, process_time
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Callable, NoReturn

# The functions below look builtins up here, where a submission's changes to them do not reach.
globals()["__builtins__"] = dict(vars(builtins))

REPLIES, REQUESTS, CODE = 3, 4, 5
PR_SET_PDEATHSIG, SECCOMP_SET_MODE_FILTER, SIGKILL = 1, 1, 9
RECURSION_LIMIT = 20_000
FRAMES_SHOWN = 8
PACKAGE = "submitted"
# Imported once here, so that no worker spends time on them.
COMMON = ("cmath", "collections", "functools", "itertools", "math", "typing")

SETTINGS = json.loads(sys.argv[1])
FILE: str = SETTINGS["file"]
MAX_VALUES, MAX_BYTES, MAX_DEPTH = SETTINGS["result_limits"]
OWN_ID, MOST_UNANNOUNCED = bytes(SETTINGS["own_id"]), SETTINGS["most_unannounced"]
I32, U32, SETUP, PROGRAM = Struct("<i"), Struct("<I"), Struct("<Q8xQ8xiI"), Struct("HP")
FLOAT, COMPLEX, INTEGER, HEAD = Struct("<cd"), Struct("<cdd"), Struct("<cq"), Struct("<cI")
# What counts as a list of the items that it gives.
SEQUENCES = (range, deque, Iterator, MappingView)
SYSCALL, PRCTL = ctypes.CDLL(None, use_errno=True).syscall, ctypes.CDLL(None).prctl
FILTER = bytearray(1 << 15)  # The kernel takes no longer a filter.
FILTER_ADDRESS = ctypes.addressof(ctypes.c_char.from_buffer(FILTER))
CONSTANTS = {ord("n"): None, ord("t"): True, ord("f"): False}
BUILTIN_ERRORS = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}
FRAME_TEXTS: dict[tuple[str, str, int], str] = {}
# What a solver gets in place of the system's random bytes.
ENTROPY = _random.Random(0)


class TooLarge(Exception):
    """A result is over one of the limits."""


class Encoder:
    """Turns a result into plain values. Only those are compared, so no `__eq__` can cheat."""

    def __init__(self) -> None:
        self.out = bytearray(b"V")
        self.values = 1

    def text(self, tag: bytes, text: str) -> None:
        try:
            data = str.encode(text)
        except UnicodeError:
            tag, data = b"u", b"text that is not valid Unicode"
        self.data(tag, data)

    def data(self, tag: bytes, data: bytes) -> None:
        if len(data) > MAX_BYTES:
            raise TooLarge
        self.out += HEAD.pack(tag, len(data)) + data

    def add(self, value: Any, depth: int) -> None:
        kind = type(value)
        if issubclass(kind, float):
            self.out += FLOAT.pack(b"d", float.__float__(value))
        elif value is None or kind is bool:
            self.out += b"n" if value is None else b"t" if value else b"f"
        elif issubclass(kind, int):
            self.integer(int.__int__(value))
        elif issubclass(kind, str):
            self.text(b"s", value)
        elif depth > MAX_DEPTH:
            raise TooLarge
        elif issubclass(kind, list):
            self.items(b"[", list.__iter__(value), depth)
        elif issubclass(kind, tuple):
            self.items(b"(", tuple.__iter__(value), depth)
        elif issubclass(kind, dict):
            self.items(b"D", iter(dict.items(value)), depth)
        elif issubclass(kind, set):
            self.items(b"S", set.__iter__(value), depth)
        elif issubclass(kind, frozenset):
            self.items(b"S", frozenset.__iter__(value), depth)
        elif issubclass(kind, (bytes, bytearray)):
            self.data(b"b", memoryview(value).tobytes())
        elif issubclass(kind, complex):
            self.out += COMPLEX.pack(b"c", value.real, value.imag)
        elif issubclass(kind, SEQUENCES):
            self.items(b"[", iter(value), depth)
        else:
            self.foreign(value, depth)

    def integer(self, n: int) -> None:
        """Adds an integer in the narrowest form that holds it exactly."""
        if -(2**63) <= n < 2**63:
            self.out += INTEGER.pack(b"i", n)
        else:
            self.data(b"B", n.to_bytes(n.bit_length() // 8 + 1, "little", signed=True))

    def items(self, tag: bytes, items: Iterator[Any], depth: int) -> None:
        """Adds a container. Its length is filled in last, since a generator has none."""
        start, count = len(self.out), 0
        self.out += HEAD.pack(tag, 0)
        for item in items:
            count += 1
            self.values += 1
            if tag == b"D":
                key, item = item
                self.values += 1
                self.add(key, depth + 1)
            if self.values > MAX_VALUES or len(self.out) > MAX_BYTES:
                raise TooLarge
            self.add(item, depth + 1)
        HEAD.pack_into(self.out, start, tag, count)

    def foreign(self, value: Any, depth: int) -> None:
        """Adds a library's value as the plain one that it holds. Any other object is no value."""
        if is_a(value, "fractions", "Fraction") or is_a(value, "decimal", "Decimal"):
            self.add(plain_number(value), depth + 1)
        elif is_a(value, "numpy", "floating"):
            self.add(float(value), depth)
        elif (
            is_a(value, "numpy", "ndarray")
            or is_a(value, "numpy", "generic")
            or is_a(value, "array", "array")
        ):
            self.add(value.tolist(), depth + 1)
        else:
            self.text(b"u", f"an object of type {type(value).__name__:.60}")


def is_a(value: object, module: str, name: str) -> bool:
    """Whether a value is of a library's class. Only an imported library has any."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and issubclass(type(value), kind)


def plain_number(number: Any) -> int | float:
    """A Fraction or a Decimal as an int if it is whole, and otherwise as the nearest float."""
    try:
        numerator, denominator = number.as_integer_ratio()
        return int(numerator) if denominator == 1 else float(numerator / denominator)
    except (OverflowError, ValueError):
        return float(number)  # It is infinite, or no number.


def encode(result: Any) -> bytes | bytearray:
    """The response for a result. A flat list of floats, the usual one, takes a shorter path."""
    if (type(result) is list or type(result) is tuple) and len(result) <= MAX_VALUES // 2:
        floats = [FLOAT.pack(b"d", item) for item in result if type(item) is float]
        if len(floats) == len(result):
            tag = b"[" if type(result) is list else b"("
            return b"V" + HEAD.pack(tag, len(floats)) + b"".join(floats)
    encoder = Encoder()
    try:
        encoder.add(result, 0)
        if len(encoder.out) > MAX_BYTES:
            raise TooLarge
    except TooLarge:
        encoder = Encoder()
        limits = f"{MAX_VALUES} values, {MAX_BYTES >> 20} MiB or {MAX_DEPTH} levels"
        encoder.text(b"u", f"over the result size limit of {limits}")
    return encoder.out


def decode(data: bytes, at: int) -> tuple[Any, int]:
    """The value that starts at `at`, and where it ends."""
    tag = data[at]
    if tag == 100:  # d
        return FLOAT.unpack_from(data, at)[1], at + 9
    if tag == 105:  # i
        return INTEGER.unpack_from(data, at)[1], at + 9
    if tag == 73:  # I
        return int.from_bytes(data[at + 1 : at + 17], "little", signed=True), at + 17
    if tag in CONSTANTS:
        return CONSTANTS[tag], at + 1
    if tag == 99:  # c
        return complex(*COMPLEX.unpack_from(data, at)[1:]), at + 17
    kind, length = HEAD.unpack_from(data, at)
    at += 5
    if kind == b"s":
        return data[at : at + length].decode(), at + length
    if kind == b"b":
        return data[at : at + length], at + length
    if kind == b"B":
        return int.from_bytes(data[at : at + length], "little", signed=True), at + length
    items = []
    for _ in range(2 * length if kind in b"{D" else length):
        item, at = decode(data, at)
        items.append(item)
    if kind in b"{D":
        return dict(zip(map(frozen, items[::2]), items[1::2])), at
    if kind == b"S":
        return set(map(frozen, items)), at
    return tuple(items) if kind == b"(" else items, at


def frozen(value: Any) -> Any:
    """The value as a set can hold it: a list is a tuple, and a set is a frozenset."""
    if type(value) in (list, tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if type(value) is set else value


def decoder(types: bytes) -> Callable[[bytes], Any]:
    """A function from a call's frame to its arguments. Numbers alone are unpacked in one step."""
    if not types.strip(b"dq"):
        return Struct(b"<5x" + types.replace(b"d", b"xd").replace(b"q", b"xq")).unpack
    return lambda frame: decode(frame, 0)[0]


def notify() -> None:
    """Wakes the grader, so that it reads the responses that have gathered."""
    global unannounced
    unannounced = 0
    write(REQUESTS, b"!")


def requests() -> Iterator[bytes]:
    """The body of each frame that the grader sends. The worker ends when there are no more."""
    waiting = bytearray()
    while True:
        if len(waiting) >= 4 and len(waiting) >= (end := 4 + U32.unpack_from(waiting)[0]):
            yield bytes(waiting[4:end])
            del waiting[:end]
            continue
        if unannounced:
            notify()
        if not (more := read(REQUESTS, 1 << 16)):
            _exit(1)
        waiting += more


def send(body: bytes | bytearray) -> None:
    """Writes one response. If it might fill the pipe, the grader is woken after its first byte."""
    global unannounced
    frame = U32.pack(len(body)) + body
    unannounced += len(frame)
    if unannounced > MOST_UNANNOUNCED:
        sent = write(REPLIES, frame[:1])
        notify()
    else:
        sent = write(REPLIES, frame)
    while sent < len(frame):
        sent += write(REPLIES, memoryview(frame)[sent:])


def flush() -> None:
    """Sends on what the solver has printed."""
    try:
        STDOUT.flush()
    except (OSError, ValueError):
        return  # The submission closed it.


def give_up(tag: bytes, why: str) -> NoReturn:
    """Sends the response that ends a worker, with the tag of a `protocol::Trouble`, and exits."""
    flush()
    send(tag + why.encode(errors="replace")[:6000])
    _exit(1)


def describe(error: BaseException) -> str:
    """The submitter's own traceback. Running out of memory ends the worker instead."""
    if isinstance(error, MemoryError):
        give_up(b"M", "")
    frames = [
        at for at in traceback.walk_tb(error.__traceback__) if at[0].f_globals is not OWN_GLOBALS
    ]
    lines = [frame_text(frame, line) for frame, line in frames[-FRAMES_SHOWN:]]
    last = [line[:1000] for line in traceback.format_exception_only(type(error), error)]
    return "".join(["Traceback (most recent call last):\n", *lines, *last]).rstrip()


def class_names(error: BaseException) -> str:
    """The names that an exception can be expected by, with spaces between them.

    A builtin's name, or an alias such as `IOError`, counts only for that very class.
    """
    bases = type(error).__mro__
    names = [name for name, kind in BUILTIN_ERRORS.items() if kind in bases]
    names += [
        kind.__name__
        for kind in bases
        if kind.__name__.isidentifier() and kind.__name__ not in BUILTIN_ERRORS
    ]
    return " ".join(names)


def frame_text(frame: FrameType, line: int) -> str:
    """One frame of a traceback. It is kept, since a solver tends to raise at the same place."""
    place = (frame.f_code.co_filename, frame.f_code.co_name, line)
    if place not in FRAME_TEXTS:
        FRAME_TEXTS[place] = traceback.StackSummary.extract(iter([(frame, line)])).format()[0]
    return FRAME_TEXTS[place]


def compiled(source: str, file: str) -> CodeType:
    """Compiles source that is on no disk, so that tracebacks can still quote its lines."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return compile(source, file, "exec", dont_inherit=True)


class Helpers:
    """Imports the submitter's own modules, which are on no disk that a worker can read."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        is_package = any(file.startswith(f"{stem}/") for file in self.sources)
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        loader: Any = self
        found = is_package or file in self.sources
        return ModuleSpec(name, loader, origin=file, is_package=is_package) if found else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = str(module.__spec__ and module.__spec__.origin)
        module.__dict__["__builtins__"] = builtins
        exec(compiled(self.sources.get(file, ""), file), vars(module))


def takes_arguments(solve: object, count: int) -> bool:
    """Whether `solve` can be called with this many arguments, as far as can be told."""
    if not isinstance(solve, FunctionType):
        return callable(solve)
    code = solve.__code__
    has_star_args = code.co_flags & 4
    required = code.co_argcount - len(solve.__defaults__ or ())
    return required <= count and (count <= code.co_argcount or bool(has_star_args))


def load(entry: str, arguments: int) -> Callable[..., object]:
    """Runs the submitted file, and gives its `solve`."""
    others, _, source = os.pread(CODE, os.lseek(CODE, 0, os.SEEK_END), 0).decode().partition("\n")
    os.close(CODE)
    if others:
        helpers, folder = json.loads(others)
        sys.meta_path.insert(0, Helpers(helpers))
        # They may also be reached through their folder's name, or relatively.
        packages = {PACKAGE, folder or PACKAGE}
        within = {f"{name}/{file}": text for name in packages for file, text in helpers.items()}
        sys.meta_path.append(Helpers(within))
    try:
        code = compiled(source, FILE)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        give_up(b"P", "".join(traceback.format_exception_only(type(error), error)))
    module = sys.modules["submission"] = ModuleType("submission")
    names = vars(module)
    names.update(__file__=FILE, __package__=PACKAGE if others else None, __builtins__=builtins)
    try:
        exec(code, names)
    except BaseException as error:
        if entry not in names and entry in code.co_names:
            give_up(b"C", describe(error))
    if entry not in names:
        give_up(b"N", f"there is no function named {entry} at the top level of the file")
    solve: Callable[..., object] = names[entry]
    if not takes_arguments(solve, arguments):
        give_up(b"N", f"{entry} is not a function of {arguments} arguments")
    return solve


def rounding_towards(mode: int, solve: Callable[..., object]) -> Callable[..., object]:
    """`solve`, run with the processor set to round in another direction than to the nearest."""
    fesetround = ctypes.CDLL(None).fesetround

    def directed(*args: object) -> object:
        fesetround(mode)
        try:
            return solve(*args)
        finally:
            fesetround(0)

    return directed


def confine(server: int, memory: int, ruleset: int | None, program: bytes) -> None:
    """The steps of `sandbox::confine_worker`."""
    if PRCTL(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) or os.getppid() != server:
        _exit(1)
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    if ruleset is not None:
        if SYSCALL(SETTINGS["landlock_restrict_self"], ruleset, 0):
            raise OSError(ctypes.get_errno(), "Landlock")
        os.close(ruleset)
    if program:
        FILTER[: len(program)] = program.replace(OWN_ID, I32.pack(os.getpid()))
        place = PROGRAM.pack(len(program) // 8, FILTER_ADDRESS)
        if SYSCALL(SETTINGS["seccomp"], SECCOMP_SET_MODE_FILTER, 0, place):
            raise OSError(ctypes.get_errno(), "seccomp")


def place_descriptors(received: list[int]) -> None:
    """Makes the first five descriptors numbers 1 to 5, and standard input empty."""
    # Descriptors arrive in rising order from 3, so no move overwrites one that is yet to move.
    for number, descriptor in enumerate(received[:5], start=1):
        os.dup2(descriptor, number)
        os.close(descriptor)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)


def work(server: int, received: list[int]) -> NoReturn:
    """A worker's whole life: confine itself, load the solver, and then call it on request."""
    place_descriptors(received)
    frames = requests()
    setup = next(frames)
    memory, cpu_ms, rounding, length = SETUP.unpack_from(setup)
    program, types = setup[SETUP.size :][:length], setup[SETUP.size + length :]
    count = HEAD.unpack_from(types)[1]
    confine(server, memory, received[5] if len(received) > 5 else None, program)
    notify()
    solve = load(types.rpartition(b"\0")[2].decode(), count)
    if rounding:
        solve = rounding_towards(rounding, solve)
    send(b"L")
    answer_calls(solve, frames, decoder(types[HEAD.size :][:count]), cpu_ms / 1000)


def answer_calls(
    solve: Callable[..., object],
    frames: Iterator[bytes],
    arguments: Callable[[bytes], Any],
    limit: float,
) -> NoReturn:
    """Calls `solve` on each frame's arguments, with `limit` seconds of CPU time for each call."""
    began, stale_at = 0.0, 0.0
    while True:
        try:
            args = arguments(next(frames))
        except BaseException as error:
            give_up(b"C", describe(error))
        # The CPU clock is costly to read, so it is left alone until some time has passed.
        if monotonic() > stale_at:
            began, stale_at = process_time(), monotonic() + 0.00025
        try:
            result = solve(*args)
            too_slow = monotonic() > stale_at and process_time() > began + limit
            reply = encode(result)
            del result
        except BaseException as error:
            too_slow = monotonic() > stale_at and process_time() > began + limit
            reply = f"E{class_names(error):.1000}\n{describe(error)}".encode(errors="replace")[
                :7000
            ]
        if too_slow:
            give_up(b"T", "")
        del args
        flush()
        send(reply)


def fixed_urandom(size: int) -> bytes:
    """Stands in for `os.urandom`."""
    return ENTROPY.getrandbits(8 * size).to_bytes(size, "little")


class SeededRandom(_random.Random):
    """The base of `random.Random`. With no seed it takes one from `ENTROPY`, not the system."""

    def seed(self, seed: object = None, /) -> None:
        super().seed(ENTROPY.getrandbits(128) if seed is None else seed)


def fix_chance() -> None:
    """Makes `random`, `secrets` and NumPy's generators give the same numbers in every worker."""
    vars(os)["urandom"] = fixed_urandom
    vars(_random)["Random"] = SeededRandom


def set_thread_stack() -> None:
    """Sets the stack of new threads, which the C library would make as large as the main one's."""
    libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(256)
    libc.pthread_attr_init(attributes)
    libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(SETTINGS["thread_stack"]))
    libc.pthread_setattr_default_np(attributes)


def prepare() -> None:
    """Does once what `site` would have done, and what every worker would do alike."""
    fix_chance()
    set_thread_stack()
    sys.argv[:] = [FILE]
    del os.environ["LD_BIND_NOW"]
    sys.prefix = sys.exec_prefix = SETTINGS["prefix"]
    site.setquit()
    sys.setrecursionlimit(RECURSION_LIMIT)
    for name in COMMON:
        with contextlib.suppress(ImportError):
            __import__(name)
    sys.path[:] = SETTINGS["path"]
    # First uses set up caches and tables. Done here, no worker pays for that in copied pages.
    for _ in range(20):
        exec(compile("import math\ndef f(x):\n    return [round(x, 6)]", "", "exec"), {})
        encode([decoder(b"d")(bytes(14)), encode([1.0])])
    gc.freeze()


def serve() -> None:
    """Forks a worker for each request, and reports its id and then how it ended."""
    control = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 0)
    server, previous = os.getpid(), 0
    while attached := control.recvmsg(1, _socket.CMSG_SPACE(6 * I32.size))[1]:
        received = [number for (number,) in I32.iter_unpack(attached[0][2])]
        if previous:
            os.waitpid(previous, 0)
        try:
            previous = os.fork()
        except OSError as error:
            write(0, I32.pack(-(error.errno or 1)))
            return
        if not previous:
            try:
                work(server, received)
            except BaseException as error:
                write(2, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
            finally:
                _exit(1)
        for descriptor in received:
            os.close(descriptor)
        write(0, I32.pack(previous))
        end = os.waitid(os.P_PID, previous, os.WEXITED | os.WNOWAIT)
        status = end.si_status if end else 0
        write(0, I32.pack(status << 8 if end and end.si_code == os.CLD_EXITED else status))
    if previous:
        os.waitpid(previous, 0)
    _exit(0)


OWN_GLOBALS = globals()
STDOUT = sys.stdout
unannounced = 0
prepare()
serve()
