"""The words in a Python answer that may be a library's, for `forbid`."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass

from worker import syntax

from .case import ENTRY

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# The special methods that only make an object into text, for printing.
FORMATTERS = ("__repr__", "__str__", "__format__")
# The functions that find a module or an attribute by a string.
FINDERS = ("getattr", "__import__", "import_module")


@dataclass
class Statement:
    """A statement at the top of a file."""

    code: ast.stmt
    # The names that it gives a value to, or whose value it changes.
    targets: set[str]
    # The names that are surely the answer's own when it runs, and once its whole file has run.
    own_before: set[str]
    own_in_file: set[str]


def find(sources: list[str], preludes: list[str]) -> set[str]:
    """The words that may be a library's, in the code that the case's function can reach."""
    given_code = [it for source in preludes for it in top_level(source)]
    # Whatever a prelude names is given to the answer, but not all of a module.
    given = syntax.bound(it for it in given_code if not isinstance(it, ast.Import))
    statements = [it for source in sources for it in statements_of(source, given)]
    for code in given_code:
        if isinstance(code, ast.Import):
            statements.append(Statement(code, syntax.bound([code]), given, given))

    reached = {ENTRY, "Solution", "*"}
    words: set[str] = set()
    nodes: list[ast.AST] = []
    while taken := [it for it in statements if it.targets & reached]:
        statements = [it for it in statements if not it.targets & reached]
        for statement in taken:
            names = global_names([statement.code])
            reached |= names
            words |= names - statement.own_in_file
            words |= global_names([statement.code], in_bodies=False) - statement.own_before
            for node in ast.walk(statement.code):
                nodes.append(node)
                reached.update(spelled_in(node))
                if isinstance(node, ast.Attribute):
                    reached.add(node.attr)
    words |= library_attributes(nodes, words)
    return words | {word for node in nodes for word in spelled_in(node)}


def statements_of(source: str, given: set[str]) -> list[Statement]:
    statements = []
    own = set(given)
    for code in top_level(source):
        targets = syntax.bound([code])
        for node in syntax.in_scope([code]):
            if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
                targets |= global_names([node.value])
        if isinstance(code, ast.ClassDef):
            code.body = [it for it in code.body if not is_only_for_printing(it, source)]
        statements.append(Statement(code, targets, own_before=set(own), own_in_file=own))
        # What is bound in a block may be an import, or may never be bound at all.
        has_a_value = isinstance(code, (ast.Assign, ast.AnnAssign)) and code.value is not None
        if has_a_value or isinstance(code, syntax.DEFINITIONS):
            own.update(syntax.bound([code]))
    return statements


def is_only_for_printing(member: ast.stmt, source: str) -> bool:
    if not isinstance(member, ast.FunctionDef):
        return False
    return member.name in FORMATTERS and f".{member.name}" not in source


def global_names(nodes: Iterable[ast.AST], in_bodies: bool = True) -> set[str]:
    """The names that code reads from outside its functions and comprehensions.

    Without `in_bodies`, they are only those that it reads before any of its functions is called.
    """
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, FUNCTIONS):
            names |= global_names([node.args, *getattr(node, "decorator_list", [])], in_bodies)
            if in_bodies:
                body = node.body if isinstance(node.body, list) else [node.body]
                names |= global_names(body) - local_names(node.args, body)
        else:
            inside = global_names(ast.iter_child_nodes(node), in_bodies)
            if isinstance(node, COMPREHENSIONS):
                inside -= syntax.bound(loop.target for loop in node.generators)
            names |= inside
    return names


def local_names(parameters: ast.arguments, body: Iterable[ast.AST]) -> set[str]:
    names = {it.arg for it in ast.iter_child_nodes(parameters) if isinstance(it, ast.arg)}
    names |= syntax.bound(body)
    for node in syntax.in_scope(body):
        if isinstance(node, ast.Global):
            names -= set(node.names)
        elif not isinstance(node, ast.alias) and isinstance(getattr(node, "name", None), str):
            # An `except` clause or a pattern binds its `name`.
            names.add(vars(node)["name"])
    return names


def spelled_in(node: ast.AST) -> list[str]:
    """The words of an import, or of the strings in a call such as `getattr(np, "linalg")`."""
    if isinstance(node, ast.alias):
        return node.name.split(".")
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").split(".")
    if isinstance(node, ast.Call) and is_a_finder(node):
        strings = [str(it.value) for it in node.args if isinstance(it, ast.Constant)]
        return ".".join(strings).split(".")
    return []


def library_attributes(nodes: list[ast.AST], library_names: set[str]) -> set[str]:
    """The attributes of what may be a module, and the called methods that no class here defines."""
    modules = library_names | syntax.bound(it for it in nodes if isinstance(it, ast.alias))
    assignments = [it for it in nodes if isinstance(it, (ast.Assign, ast.AnnAssign))]
    while aliases := syntax.bound(it for it in assignments if is_in(modules, it.value)) - modules:
        modules |= aliases
    members = [member for it in nodes if isinstance(it, ast.ClassDef) for member in it.body]
    own_methods = {it.name for it in members if isinstance(it, ast.FunctionDef)}
    words = set()
    for node in nodes:
        if isinstance(node, ast.Attribute) and is_in(modules, node.value):
            words.add(node.attr)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            words |= {node.func.attr} - own_methods
    return words


def is_in(modules: set[str], value: ast.expr | None) -> bool:
    """Whether an expression may be one of the modules, or something in one."""
    while isinstance(value, ast.Attribute):
        value = value.value
    if isinstance(value, ast.Call):
        return is_a_finder(value)
    return isinstance(value, ast.Name) and value.id in modules


def is_a_finder(call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr in FINDERS
    return isinstance(call.func, ast.Name) and call.func.id in FINDERS


def top_level(source: str) -> list[ast.stmt]:
    """A file's statements, with one for each imported name, and none for a line of IPython's."""
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        lines = source.split("\n")
        at = (error.lineno or 1) - 1
        if at >= len(lines) or lines[at].strip() in ("pass", ""):
            return []
        margin = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
        timed = lines[at].partition("%time ")[2]
        lines[at] = margin + (timed.lstrip() or "pass")
        return top_level("\n".join(lines))
    except (ValueError, RecursionError):
        return []
    statements: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.Import):
            statements += [ast.Import([alias]) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            statements += [ast.ImportFrom(statement.module, [it], 0) for it in statement.names]
        else:
            statements.append(statement)
    return statements
