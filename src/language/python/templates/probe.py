"""Prints one line of JSON about this interpreter. Old versions must get far enough to say so.

Its arguments are the name and the source of each of the worker's modules. It compiles them, so that
no fork server has to.
"""

import sys

# The working directory must not supply a module.
sys.path[:] = [entry for entry in sys.path if entry]

import json  # noqa: E402
import marshal  # noqa: E402

try:
    import ctypes  # noqa: F401

    has_ctypes = True
except ImportError:
    has_ctypes = False

modules = []
if sys.hexversion >= 0x03090000:
    for name, source in zip(sys.argv[1::2], sys.argv[2::2]):
        code = compile(source, "<grader>", "exec", optimize=2)
        modules.append([name, marshal.dumps(code).hex()])

report = {
    "executable": sys.executable,
    "version": sys.version_info[:3],
    "path": sys.path,
    "prefix": sys.prefix,
    "base_prefix": getattr(sys, "base_prefix", sys.prefix),
    "has_ctypes": has_ctypes,
    "modules": modules,
}
print(json.dumps(report))
