"""What a Rust answer's tokens show of its function. It follows `language/rust/function.rs`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .case import ENTRY
from .source import closer, find, has, inside, split_at, tokens_of


class Function(NamedTuple):
    type_parameters: list[str]
    # The tokens of `self`, `&self` or `&mut self`. It is empty if the function has none.
    receiver: list[str]
    # The type of each other parameter.
    parameters: list[list[str]]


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
