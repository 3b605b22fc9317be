"""Building a Rust answer. The grader wrote each part of the wrapper, and this picks among them."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import toolchain
from .case import CASE, ENTRY, CannotTell, Refused
from .source import closer, find, has, inside, read, split_at, tokens_of, write
from .supervisor import Program, cannot_be_called

FILE, WRAPPER = "your-submission.rs", "mutagrade_wrapper"
# The starts of calls that the sandbox stops.
UNSANDBOXED = "Command::new( File::open( File::create( fs::read fs::write( TcpStream::".split()


class Function(NamedTuple):
    type_parameters: list[str]
    # The tokens of `self`, `&self` or `&mut self`. It is empty if the function has none.
    receiver: list[str]
    # The type of each other parameter.
    parameters: list[list[str]]


def build(file: Path, folder: Path) -> Program:
    parts: dict[str, Any] = CASE["languages"]["rust"]
    rustc = shutil.which("rustc")
    if rustc is None:
        raise CannotTell("there is no rustc on the PATH. Install Rust, and open a new terminal")
    source = without_absent_crates(read(file), parts["absent_crates"])
    tokens = tokens_of(source, comments_nest=True)
    items = items_of(tokens)
    helpers = write_helpers(file, source, folder)
    source += add_preludes(items, helpers, parts["preludes"], folder)
    texts = [source, *helpers.values(), *(it["text"] for it in parts["preludes"])]
    if any(map(is_an_impl_of_solution, items)) and not any(map(declares_solution, texts)):
        source += "\npub struct Solution;"

    command = [rustc, *parts["flags"], "-Copt-level=1", FILE, "-o", toolchain.LIBRARY]
    program = Program(
        library=str(folder / toolchain.LIBRARY),
        compiler_folder=str(Path(rustc).parent),
        entry=parts["symbol"],
        doubts=toolchain.doubts_about(unsandboxed_names(items)),
    )
    # A prelude's function of the entry's name is not the answer.
    if ENTRY in tokens and not exports_solve(tokens):
        for wrapper in wrappers(items, parts, any("static" in text for text in texts)):
            write(folder / f"{WRAPPER}.rs", wrapper)
            write(folder / FILE, f"{source}\nmod {WRAPPER};\n")
            if toolchain.run(command, folder).succeeded:
                return program
    write(folder / FILE, source)
    alone = toolchain.run(command, folder)
    a_macro_may_export = "macro_rules" in tokens and "no_mangle" in tokens
    if alone.succeeded and (exports_solve(tokens) or a_macro_may_export):
        program.entry = "solve"
        return program
    if alone.succeeded:
        raise Refused(cannot_be_called("rust"))
    write(folder / FILE, "")
    empty = toolchain.run(command, folder)
    if not empty.succeeded:
        raise CannotTell(f"rustc cannot build even an empty file:\n{toolchain.start_of(empty.log)}")
    raise toolchain.does_not_compile(alone.log)


def items_of(tokens: Sequence[str]) -> list[list[str]]:
    """The tokens, cut after each `;` or `}` that is inside no bracket."""
    items = []
    start = at = 0
    while at < len(tokens):
        if tokens[at] in ("(", "[", "{"):
            at = closer(tokens, at)
        if tokens[at] in (";", "}"):
            items.append(list(tokens[start : at + 1]))
            start = at + 1
        at += 1
    return items


def head_of(item: list[str]) -> list[str]:
    return item[: item.index("{")] if "{" in item else item


def is_an_impl_of_solution(item: list[str]) -> bool:
    head = head_of(item)
    is_an_impl = "impl" in head and "fn" not in head and "{" in item
    return is_an_impl and any(has(head, word, "Solution") for word in ("impl", "for", ">"))


def declares_solution(text: str) -> bool:
    heads = [head_of(item) for item in items_of(tokens_of(text, comments_nest=True))]
    words = ("struct", "enum", "union", "type", "as")
    return any(has(head, word, "Solution") for head in heads for word in words)


def exports_solve(tokens: Sequence[str]) -> bool:
    """Whether the file exports the C ABI's entry point, and not a Rust function of that name."""
    for at in range(len(tokens)):
        if list(tokens[at : at + 2]) != ["fn", "solve"]:
            continue
        signature = head_of(list(tokens[at:]))
        has_a_pointer = "*" in signature or "NonNull" in signature or has(signature, "&", "mut")
        start = max((end for end in range(at) if tokens[end] in ("}", ";")), default=0)
        if has_a_pointer and not {"Vec", "String"} & set(signature):
            if "no_mangle" in tokens[start:at]:
                return True
    return has(tokens, "export_name", "=", '"solve"')


def read_function(item: list[str], name: str) -> Function | None:
    head = head_of(item)
    start = find(head, "fn", name)
    if start is None:
        return None
    at = start + 2
    type_parameters = []
    if head[at : at + 1] == ["<"]:
        depth = 0
        for end in range(at, len(head)):
            depth += (head[end] == "<") - (head[end] == ">" and head[end - 1] != "-")
            if depth == 0:
                break
        type_parameters = [part[0] for part in split_at(",", head[at + 1 : end])]
        at = end + 1
    receiver, parameters = [], []
    for parameter in split_at(",", inside(head, at)):
        if "self" in parameter:
            receiver = parameter
        elif ":" in parameter[:-1]:
            parameters.append(parameter[parameter.index(":") + 1 :])
    return Function(
        [it for it in type_parameters if it not in ("'", "const")], receiver, parameters
    )


def is_an_alias(item: list[str]) -> bool:
    head = head_of(item)
    if "use" in head and "fn" not in head:
        return any(has(item, ENTRY, end) for end in ";,}")
    return has(head, "const", ENTRY, ":") or has(head, "static", ENTRY, ":")


def find_callee(items: list[list[str]]) -> tuple[Function | None, str]:
    """The case's function, if it is in sight, and the name of the way to call it."""
    method, constructor = None, "no_fields"
    for item in items:
        head = head_of(item)
        if is_an_impl_of_solution(item) or has(head, "struct", "Solution"):
            if "Default" in head and constructor != "new":
                constructor = "default"
            for member in items_of(item[len(head) + 1 :]):
                method = method or read_function(member, ENTRY)
                if any(has(member, *"fn new ( ) - >".split(), it) for it in ("Self", "Solution")):
                    constructor = "new"
        elif read_function(item, ENTRY) or is_an_alias(item):
            return read_function(item, ENTRY), "top_level"
    if method is None:
        return None, "top_level"
    if not method.receiver:
        return method, "associated"
    return method, f"{constructor}_by_{'reference' if '&' in method.receiver else 'value'}"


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
) -> str:
    """Writes the preludes, and gives the lines that bring them into the answer."""
    heads = [head_of(item) for item in items]
    modules = [it["module"] for it in preludes if not is_brought_in(it, heads)]
    lines = ""
    for prelude in preludes:
        name, module, text = prelude["name"], prelude["module"], prelude["to_include"]
        if module in modules:
            text = prelude["as_a_module"]
            text += "".join(f"\nuse super::r#{it}::*;" for it in modules if it != module)
            text += "\nuse super::*;" if len(modules) < len(preludes) else ""
            if not any(has(head, "mod", module, ";") for head in heads):
                lines += f'\n#[path = "{name}"] mod r#{module};'
            lines += f"\nuse self::r#{module}::*;"
        # A changed copy of the answer's own is used instead.
        if helpers.get(name, prelude["text"]).strip() == prelude["text"].strip():
            write(folder / name, text)
    return lines


def is_brought_in(prelude: dict[str, str], heads: list[list[str]]) -> bool:
    """Whether the answer has the prelude by `include!`, by `#[path]` or as `mod given { ... }`."""
    for head in heads:
        if has(head, "mod", prelude["module"]):
            return head[-1] != ";"
        if {f'"{prelude["name"]}"', f'"./{prelude["name"]}"'} & set(head):
            return "include" in head or "mod" in head
    return False


def unsandboxed_names(items: list[list[str]]) -> set[str]:
    names: set[str] = set()
    for item in items:
        head = head_of(item)
        if not has(head, "fn", "main") and "test" not in head and "use" not in head[:2]:
            code = "".join(token for token in item if not token.endswith('"'))
            names.update(call.rstrip(":(") for call in UNSANDBOXED if call in code)
    return names
