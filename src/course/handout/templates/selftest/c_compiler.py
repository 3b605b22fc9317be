"""Finding a gcc or a clang, and flags that it takes on this system."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from . import toolchain
from .case import CASE, ENTRY, CannotTell
from .source import write

# What decides how the code behaves. The grader's other flags are for Linux, or for warnings.
FLAGS = ["-O1", "-ffp-contract=off", "-fsigned-char", "-fwrapv", "-w", "-I."]
# Only what the entry point reaches is linked, so a leftover main may call what is not there.
FLAGS += ["-ffunction-sections", "-fdata-sections", "-fvisibility=hidden"]
if sys.platform == "win32":
    LINK = ["-shared"]
    LINKER_CHOICES = [["-Wl,--gc-sections", "-static"], []]
elif sys.platform == "darwin":
    LINK = ["-shared", "-fPIC"]
    LINKER_CHOICES = [["-Wl,-dead_strip"], []]
else:
    LINK = ["-shared", "-fPIC", "-pthread", "-lm"]
    LINKER_CHOICES = [["-Wl,-Bsymbolic,--gc-sections,-z,defs"], []]
CANARIES = {
    "c": "int canary(void) { return 0; }\n",
    "cpp": "template <class T> requires true T same(T it) { return it; }\n",
}
ADVICE = {
    "darwin": "Run `xcode-select --install`",
    "win32": "Install a 64-bit MinGW-w64 gcc, as from MSYS2, and put its bin folder on the PATH",
}.get(sys.platform, "Install gcc and g++")


class Compiler:
    """The first compiler that builds a library here, with as many of the flags as it takes."""

    def __init__(self, language: str, folder: Path) -> None:
        parts = CASE["languages"][language]
        self.folder = folder
        self.file = f"your-submission.{language}"
        chosen = os.environ.get("CC" if language == "c" else "CXX", "")
        # Only newer compilers can fill a variable that the code leaves unset, and g++ fills an
        # object that is about to be constructed only with a second flag.
        fillings = [[parts["fill_flag"], "-fno-lifetime-dse"], [parts["fill_flag"]], []]
        log = ""
        write(folder / self.file, CANARIES[language])
        for program in filter(None, map(shutil.which, [chosen, *parts["programs"]])):
            self.program = os.path.abspath(program)
            for self.linker_flags in LINKER_CHOICES:
                for filling in fillings:
                    self.flags = [*FLAGS, *parts["flags"], *filling, f"-fno-builtin-{ENTRY}"]
                    succeeded, log = self.link([], [])
                    if succeeded:
                        return
        wanted = "C compiler" if language == "c" else "compiler for C++20"
        tried = ", ".join(parts["programs"])
        raise CannotTell(
            f"no working {wanted} is on the PATH, of {tried}. {ADVICE}.\n{toolchain.start_of(log)}"
        )

    def link(self, options: list[str], other_files: list[str]) -> toolchain.Compilation:
        command = [self.program, *self.flags, *options, self.file, *other_files]
        command += ["-o", toolchain.LIBRARY, *LINK, *self.linker_flags]
        return toolchain.run(command, self.folder)

    def check_syntax(self, options: list[str]) -> toolchain.Compilation:
        command = [self.program, *self.flags, *options, "-fsyntax-only", self.file]
        return toolchain.run(command, self.folder)
