"""Building a Rust answer. The grader wrote each part of the wrapper, and this picks among them."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Any

from . import forbid, toolchain
from .case import CASE, ENTRY, CannotTell, Refused
from .rust_items import (
    declares_solution,
    exports_solve,
    find_callee,
    head_of,
    is_an_impl_of_solution,
    items_of,
)
from .source import has, read, tokens_of, write
from .supervisor import Program, cannot_be_called

FILE, WRAPPER = "your-submission.rs", "mutagrade_wrapper"
CRATE_ROOTS = ("lib.rs", "main.rs")
AMBIGUOUS_NAME = "error[E0659]"
# The starts of calls that the sandbox stops.
UNSANDBOXED = "Command::new( File::open( File::create( fs::read fs::write( TcpStream::".split()


def build(file: Path, folder: Path) -> Program:
    parts: dict[str, Any] = CASE["languages"]["rust"]
    rustc = shutil.which("rustc")
    if rustc is None:
        raise CannotTell("there is no rustc on the PATH. Install Rust, and open a new terminal")
    root = crate_root(file)
    source = without_absent_crates(read(root), parts["absent_crates"])
    helpers = write_helpers(root, source, folder)
    if root.name in CRATE_ROOTS:
        source += imports_of_the_function(helpers)
    tokens = tokens_of(source, comments_nest=True)
    items = items_of(tokens)
    texts = [source, *helpers.values(), *(it["text"] for it in parts["preludes"])]
    if any(map(is_an_impl_of_solution, items)) and not any(map(declares_solution, texts)):
        source += "\npub struct Solution;"
    declarations, imports = add_preludes(items, helpers, parts["preludes"], folder)

    command = [rustc, *parts["flags"], "-Copt-level=1", FILE, "-o", toolchain.LIBRARY]
    program = Program(
        library=str(folder / toolchain.LIBRARY),
        compiler_folder=str(Path(rustc).parent),
        entry=parts["symbol"],
        doubts=doubts_about([source, *helpers.values()]),
    )
    candidates = []
    # A prelude's function of the entry's name is not the answer.
    if not exports_solve(tokens) and any(ENTRY in text for text in [source, *helpers.values()]):
        candidates = wrappers(items, parts, any("static" in text for text in texts))
    for text in (source + declarations + imports, source + declarations):
        for wrapper in candidates:
            write(folder / f"{WRAPPER}.rs", wrapper)
            if compile_crate(command, f"{text}\nmod {WRAPPER};\n", folder).succeeded:
                return program
        alone = compile_crate(command, text, folder)
        # If a module of the answer's has a prelude's names, the preludes are not imported.
        if AMBIGUOUS_NAME not in alone.log:
            break
    a_macro_may_export = "macro_rules" in tokens and "no_mangle" in tokens
    if alone.succeeded and (exports_solve(tokens) or a_macro_may_export):
        program.entry = "solve"
        return program
    if alone.succeeded:
        raise Refused(cannot_be_called("rust"))
    empty = compile_crate(command, "", folder)
    if not empty.succeeded:
        raise CannotTell(f"rustc cannot build even an empty file:\n{toolchain.start_of(empty.log)}")
    raise toolchain.does_not_compile(alone.log)


def compile_crate(command: list[str], text: str, folder: Path) -> toolchain.Compilation:
    write(folder / FILE, text)
    return toolchain.run(command, folder)


def crate_root(answer: Path) -> Path:
    """The file to build, which is the crate's root if the answer is a module that uses it."""
    tokens = tokens_of(read(answer), comments_nest=True)
    if answer.name not in CRATE_ROOTS and (has(tokens, "crate", ":") or has(tokens, "super", ":")):
        for root in (answer.with_name(name) for name in CRATE_ROOTS):
            if root.is_file() and has(tokens_of(read(root)), "mod", answer.stem, ";"):
                return root
    return answer


def imports_of_the_function(helpers: dict[str, str]) -> str:
    """The lines by which a crate's root gets the case's function from one of its modules."""
    lines = ""
    for path, text in helpers.items():
        if has(tokens_of(text, comments_nest=True), "fn", ENTRY):
            module = path.removesuffix(".rs").removesuffix("/mod").replace("/", "::")
            lines += f"\nuse crate::{module}::*;"
    return lines


def wrappers(items: list[list[str]], parts: dict[str, Any], may_keep_arguments: bool) -> list[str]:
    """The wrappers to try: one that converts to the answer's own types, and one that does not."""
    function, callee = find_callee(items)
    converted = [forms["converted"] for forms in parts["arguments"]]
    for at, written in enumerate(function.parameters[: len(converted)] if function else []):
        # The compiler cannot infer a generic type from a conversion.
        if function and {"impl", *function.type_parameters} & set(written):
            converted[at] = parts["arguments"][at][passing_of_generic(written)]
    declared = [forms["declared"] for forms in parts["arguments"]]
    found = []
    for arguments, result in ((converted, "converted"), (declared, "declared")):
        start = f"release(); start_a_call({str(not may_keep_arguments).lower()});"
        statements = "\n".join([start, *arguments, parts["calls"][callee][result]])
        found.append(parts["wrapper"].replace("@STATEMENTS@", statements))
    return found


def passing_of_generic(written: list[str]) -> str:
    if written[0] == "&":
        return "borrowed_mutably" if "mut" in written[:4] else "borrowed"
    return "declared" if len(written) == 1 or written[0] == "impl" else "owned"


def without_absent_crates(source: str, crates: list[str]) -> str:
    """The source without its imports from crates that a prelude names. No line moves."""
    for crate in crates:
        if not re.search(rf"\bmod\s+{crate}\b", source):
            for found in re.findall(rf"\b(?:extern\s+crate|use)\s+(?:::)?{crate}\b[^;]*;", source):
                source = source.replace(found, "use {};" + "\n" * found.count("\n"))
    return source


def write_helpers(answer: Path, source: str, folder: Path) -> dict[str, str]:
    """Copies the modules that the answer declares or includes, and gives their texts by path."""
    helpers: dict[str, str] = {}
    unread = [(Path(), source)]
    while unread:
        home, text = unread.pop()
        paths = [Path(it) for it in re.findall(r'"((?:\./)?[\w/-]+\.rs)"', text)]
        for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
            paths += [home / f"{name}.rs", home / name / "mod.rs"]
        for path in paths:
            is_new = path.as_posix() not in helpers and not path.anchor
            if is_new and (answer.parent / path).is_file():
                helpers[path.as_posix()] = read(answer.parent / path)
                write(folder / path, helpers[path.as_posix()])
                own_folder = path.parent if path.name == "mod.rs" else path.with_suffix("")
                unread.append((own_folder, helpers[path.as_posix()]))
    return helpers


def add_preludes(
    items: list[list[str]], helpers: dict[str, str], preludes: list[dict[str, str]], folder: Path
) -> tuple[str, str]:
    """Writes the preludes, and gives the lines that declare them and those that import them."""
    heads = [head_of(item) for item in items]
    modules = [it["module"] for it in preludes if not is_brought_in(it, heads)]
    declarations = imports = ""
    for prelude in preludes:
        name, module, text = prelude["name"], prelude["module"], prelude["to_include"]
        if module in modules:
            text = prelude["as_a_module"]
            text += "".join(f"\nuse super::r#{it}::*;" for it in modules if it != module)
            text += "\nuse super::*;" if len(modules) < len(preludes) else ""
            if not any(has(head, "mod", module, ";") for head in heads):
                declarations += f'\n#[path = "{name}"] mod r#{module};'
            imports += f"\nuse self::r#{module}::*;"
        # A changed copy of the answer's own is used instead.
        if helpers.get(name, prelude["text"]).strip() == prelude["text"].strip():
            write(folder / name, text)
    return declarations, imports


def is_brought_in(prelude: dict[str, str], heads: list[list[str]]) -> bool:
    """Whether the answer has the prelude by `include!`, by `#[path]` or as `mod given { ... }`."""
    for head in heads:
        if has(head, "mod", prelude["module"]):
            return head[-1] != ";"
        if {f'"{prelude["name"]}"', f'"./{prelude["name"]}"'} & set(head):
            return "include" in head or "mod" in head
    return False


def doubts_about(texts: list[str]) -> list[str]:
    """What grading might refuse in these files, outside `main` and the tests."""
    tokens = []
    for text in texts:
        for item in items_of(tokens_of(text, comments_nest=True)):
            if not has(head_of(item), "fn", "main") and not has(head_of(item), "test", ")", "]"):
                tokens += item
    code = "".join(token for token in tokens if not token.endswith('"'))
    unsandboxed = {call.rstrip(":(") for call in UNSANDBOXED if call in code}
    # Rust has no overloads, so a function of the answer's own takes any call of its name.
    functions = {name: len(tokens) for word, name in zip(tokens, tokens[1:]) if word == "fn"}
    words = forbid.words_in_tokens(tokens, functions)
    return toolchain.doubts_about(unsandboxed) + forbid.doubts(words, "rust")
