"""Building a C or C++ answer, by the tries that `language/c/build.rs` makes."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import Any, NamedTuple

from . import c_glue, cpp_glue, forbid, toolchain
from .abi import OUT_OF_MEMORY_STATUS
from .c_compiler import Compiler
from .c_files import OwnFiles
from .c_form import callees_named, takes_the_abis_structs, takes_two_pointers
from .c_glue import Glue, Unsuited
from .c_items import Item, Items, without
from .case import CASE, ENTRY, Refused
from .source import has, tokens_of, write
from .supervisor import Program, cannot_be_called

HEADER = "solve.h"
MOST_GLUES = 6
INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)[">]')
HEADERS_STRUCT = re.compile(r"solve_(args$|result$|list_|option_|tuple)")
BASIC_TYPES = {"bool", "true", "false", "size_t", "int64_t", "uint64_t", "int32_t", "uint32_t"}
UNSANDBOXED = "fork vfork system popen execl execlp execv execvp socket fopen freopen".split()
FILE_STREAMS = {"ifstream", "ofstream", "fstream"}

# Calls `solve` by its symbol, whatever its type. On macOS a symbol starts with an underscore.
BY_SYMBOL = """
#define MUTAGRADE_QUOTE(text) #text
#define MUTAGRADE_SYMBOL(prefix) MUTAGRADE_QUOTE(prefix) "solve"
int mutagrade_run(const void *, void *) __asm__(MUTAGRADE_SYMBOL(__USER_LABEL_PREFIX__));
"""
# The grader's macro takes a long double to hold any 64-bit integer, which not every system's does.
EXACT_INTEGERS = """
#undef MUTAGRADE_INTEGER_RESULT
#define MUTAGRADE_INTEGER_RESULT(value) \\
    ((long double)(long long)(value) == (long double)(value) ? (long long)(value) : \\
     mutagrade_whole((long double)(value), "the result", "a signed 64-bit integer"))
"""
EXPORT = """
#ifdef _WIN32
#define MUTAGRADE_EXPORT __declspec(dllexport)
#else
#define MUTAGRADE_EXPORT __attribute__((visibility("default")))
#endif
"""
ENTRY_POINTS = {
    "c": """
MUTAGRADE_EXPORT int selftest_entry(void *args, void *out) { return mutagrade_run(args, out); }
""",
    "cpp": f"""
#include <exception>
#include <new>
extern "C" MUTAGRADE_EXPORT int selftest_entry(void *args, void *out) {{
    try {{
        return mutagrade_run(args, out);
    }} catch (const std::bad_alloc &) {{
        return {OUT_OF_MEMORY_STATUS};
    }} catch (const std::exception &exception) {{
        __builtin_printf("uncaught exception: %s\\n", exception.what());
    }} catch (...) {{
        __builtin_printf("uncaught exception\\n");
    }}
    return 1;
}}
""",
}


class Surroundings(NamedTuple):
    """What the compiler reads before the answer's own code."""

    adds_the_header: bool
    declares_solve: bool = False
    as_on_leetcode: bool = False


def build(file: Path, language: str, folder: Path) -> Program:
    answer = Build(file, language, folder)
    answer.compile()
    return Program(
        library=str(folder / toolchain.LIBRARY),
        compiler_folder=str(Path(answer.compiler.program).parent),
        entry="selftest_entry",
        doubts=toolchain.doubts_about(unsandboxed_names(answer.own)) + forbidden_names(answer),
    )


class Build:
    def __init__(self, file: Path, language: str, folder: Path) -> None:
        self.language, self.folder = language, folder
        self.parts: dict[str, Any] = CASE["languages"][language]
        self.compiler = Compiler(language, folder)
        # The text of each prelude by its name. The headers come first.
        given = sorted(self.parts["preludes"], key=lambda it: ".h" not in it["name"])
        self.preludes: dict[str, str] = {it["name"]: it["text"] for it in given}
        self.given = [it for it in Items(*self.preludes.values()).items if it.defined_names()]
        self.files = OwnFiles(file, language, {HEADER, *self.preludes})
        self.source = self.files.source
        texts = [self.source, *self.files.included.values()]
        self.own = Items(*texts)
        self.all = Items(*texts, *self.preludes.values())
        self.tokens = tokens_of("\n".join(texts))

    def compile(self) -> None:
        solves = [function for function in self.own.functions if function.name == "solve"]
        if any(map(takes_the_abis_structs, solves)):
            return self.compile_exported()
        for callee in callees_named("solve", self.own) + callees_named(ENTRY, self.own):
            if not callee.scope and any(map(takes_the_abis_structs, callee.definitions)):
                call = f"""static int mutagrade_run(void *mutagrade_in, void *mutagrade_out) {{
                    return {callee.name}((solve_args *)mutagrade_in, (solve_result *)mutagrade_out);
                }}"""
                return self.first_that_compiles([Surroundings(True)], [Glue(call, "")])
        callees = callees_named(ENTRY, self.own)
        is_a_helper = ENTRY != "solve" and bool(callees)
        if self.language == "c" and not is_a_helper and any(map(takes_two_pointers, solves)):
            return self.compile_exported()
        if not callees and not solves and "solve" in self.tokens:
            # A macro may define it.
            return self.compile_exported()
        try:
            self.first_that_compiles(self.natural_surroundings(), self.natural_glues())
        except Refused as refusal:
            # Typedefs can hide that a function's parameters are the C ABI's.
            if not solves or not {"solve_args", '"C"'} & set(self.tokens):
                raise
            try:
                self.compile_exported()
            except Refused:
                raise refusal from None

    def compile_exported(self) -> None:
        surroundings = [Surroundings(adds_the_header=True, declares_solve=True)]
        for function in self.own.functions:
            pointers = ["*" in it or "&" in it for it in function.parameters]
            if function.name == "solve" and pointers == [True, True]:
                # The answer may declare the ABI's structs for itself.
                surroundings.append(Surroundings(adds_the_header=False, declares_solve=True))
        self.first_that_compiles(surroundings, [Glue("", BY_SYMBOL)])

    def uses_the_headers_structs(self) -> bool:
        tokens = self.tokens
        defines = has(tokens, "}", "solve_result", ";") or has(tokens, "solve_result", "{")
        return any(map(HEADERS_STRUCT.match, tokens)) and not defines

    def natural_surroundings(self) -> list[Surroundings]:
        plain = Surroundings(self.uses_the_headers_structs())
        if self.language == "cpp" and any(it.is_method() for it in callees_named(ENTRY, self.own)):
            return [plain, plain._replace(as_on_leetcode=True)]
        if not plain.adds_the_header and BASIC_TYPES & set(self.tokens):
            return [plain, Surroundings(adds_the_header=True)]
        return [plain]

    def natural_glues(self) -> list[Glue]:
        key = "glue_with_structs" if self.uses_the_headers_structs() else "glue"
        template = self.parts["values"] + EXACT_INTEGERS + self.parts.get(key, self.parts["glue"])
        glues = []
        for callee in callees_named(ENTRY, self.own):
            if self.language == "cpp":
                glues += [Glue(call, template) for call in cpp_glue.calls(callee)]
                continue
            for definition in callee.definitions:
                with contextlib.suppress(Unsuited):
                    glues.append(c_glue.glue(callee, definition, self.all, template))
        return glues[:MOST_GLUES]

    def first_that_compiles(self, tries: list[Surroundings], glues: list[Glue]) -> None:
        """Links the answer in the first surroundings where its own code compiles."""
        logs = []
        for surroundings in tries:
            # The preludes come first, or else the answer gets only those that it includes.
            for gives_preludes in (True, False) if self.preludes else (True,):
                options = self.surround(surroundings, gives_preludes)
                source = self.write_own_files(gives_preludes)
                link_errors = ""
                for glue in glues:
                    write(self.folder / self.compiler.file, source + self.assembled(glue))
                    linked = self.compiler.link(options, list(self.files.linked))
                    if linked.succeeded:
                        return
                    if not re.search(r"^mutagrade-glue:.*error", linked.log, re.MULTILINE):
                        link_errors = linked.log
                write(self.folder / self.compiler.file, source)
                alone = self.compiler.check_syntax(options)
                if alone.succeeded and link_errors:
                    raise toolchain.does_not_compile(link_errors)
                if alone.succeeded:
                    raise Refused(cannot_be_called(self.language))
                logs.append(alone.log)
        raise toolchain.does_not_compile(min(logs, key=lambda log: log.count("error")))

    def assembled(self, glue: Glue) -> str:
        names = sorted({macro.name for macro in self.all.macros if macro.name[0].isalpha()})
        # The assertion cannot complete a declaration that the answer left unfinished.
        assertion = "_Static_assert" if self.language == "c" else "static_assert"
        lines = ["\n", '#line 1 "mutagrade-glue"', f'{assertion}(1, "");', "#pragma pack()"]
        lines += [glue.call, *(f"#undef {name}" for name in names), glue.rest]
        return "\n".join([*lines, EXPORT, ENTRY_POINTS[self.language]])

    def surround(self, surroundings: Surroundings, gives_preludes: bool) -> list[str]:
        """Writes the headers and the preludes, and gives the options that bring them in."""
        header = "header_with_solve" if surroundings.declares_solve else "header"
        write(self.folder / HEADER, self.parts[header])
        included = []
        if self.preludes:
            # An answer's standard headers are read before a prelude's macros could change them.
            opening = re.findall(r"^#\s*include\s*<([\w./+]+)>", self.source, re.MULTILINE)
            tests = [f"#if __has_include(<{it}>)\n#include <{it}>\n#endif\n" for it in opening]
            write(self.folder / "mutagrade-standard.h", "".join(tests))
            included.append("mutagrade-standard.h")
        if surroundings.as_on_leetcode:
            write(self.folder / "mutagrade-leetcode.h", self.parts["leetcode_header"])
            included.append("mutagrade-leetcode.h")
        if surroundings.adds_the_header:
            included.append(HEADER)
        own_names = {
            n for it in self.own.items if not self.is_a_copy(it) for n in it.defined_names()
        }
        clashes = own_names & {name for item in self.given for name in item.defined_names()}
        for name, text in self.preludes.items():
            write(self.folder / name, guarded(name, text, clashes if gives_preludes else set()))
            included += [name] if gives_preludes else []
        self.write_stand_ins()
        options = ["-idirafter", "stand-ins"]
        return options + [option for name in included for option in ("-include", name)]

    def write_stand_ins(self) -> None:
        """Writes an empty header for each that is missing here, and that grading would have."""
        texts = "\n".join([self.source, *self.preludes.values()])
        optional = " ".join(re.findall(r"#pragma mutagrade optional (.*)", texts)).split()
        for path in INCLUDE.findall(texts):
            if re.fullmatch(r"[\w/-]+\.h(pp)?", path) and path.partition("/")[0] in optional:
                write(self.folder / "stand-ins" / path, "")
        # Only gcc's library has this one.
        standard = self.parts["leetcode_header"].replace("using namespace std;", "")
        write(self.folder / "stand-ins/bits/stdc++.h", standard)

    def is_a_copy(self, item: Item) -> bool:
        return any(it.tokens == item.tokens and it.scope == item.scope for it in self.given)

    def without_copies(self, text: str) -> str:
        """A text without its exact copies of the preludes' definitions."""
        return without(text, [item for item in Items(text).items if self.is_a_copy(item)])

    def write_own_files(self, gives_preludes: bool) -> str:
        """Writes the answer's other files, and gives its own text as it is to be compiled."""
        for name, text in {**self.files.included, **self.files.linked}.items():
            write(self.folder / name, self.without_copies(text) if gives_preludes else text)
        return self.without_copies(self.source) if gives_preludes else self.source


def guarded(name: str, text: str, renamed: set[str]) -> str:
    """A prelude that is read only once, and whose `renamed` names give way to the answer's."""
    lines = ["#pragma once"]
    for it in sorted(renamed):
        lines += [f'#pragma push_macro("{it}")', f"#define {it} mutagrade_given_{it}"]
    lines += [f'#line 1 "{name}"', text, ""]
    return "\n".join(lines + [f'#pragma pop_macro("{it}")' for it in sorted(renamed)]) + "\n"


def forbidden_names(answer: Build) -> list[str]:
    """What to say if code outside `main` seems to use what the case forbids."""
    own = Items(answer.source, *answer.files.included.values(), *answer.files.linked.values())
    tokens = [token for macro in own.macros for token in macro.body]
    for item in own.items:
        if item.defined_names() != ["main"] and not answer.is_a_copy(item):
            tokens += item.tokens
    functions = sorted(own.functions + answer.all.functions, key=lambda it: len(it.parameters))
    most_arguments = {function.name: len(function.parameters) for function in functions}
    return forbid.doubts(forbid.words_in_tokens(tokens, most_arguments), answer.language)


def unsandboxed_names(own: Items) -> set[str]:
    defined = {function.name for function in own.functions}
    names: set[str] = set()
    for item in own.items:
        if item.defined_names() != ["main"]:
            names.update(
                it for it in UNSANDBOXED if has(item.tokens, it, "(") and it not in defined
            )
            names.update(FILE_STREAMS & set(item.tokens))
    return names
