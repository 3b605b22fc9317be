"""Prints one line of JSON about this interpreter. Old versions must get far enough to say so."""

import sys

# The working directory must not supply a module.
sys.path[:] = [entry for entry in sys.path if entry]

import json  # noqa: E402

try:
    import ctypes  # noqa: F401

    has_ctypes = True
except ImportError:
    has_ctypes = False

report = {
    "executable": sys.executable,
    "version": sys.version_info[:3],
    "path": sys.path,
    "prefix": sys.prefix,
    "base_prefix": getattr(sys, "base_prefix", sys.prefix),
    "has_ctypes": has_ctypes,
}
print(json.dumps(report))
