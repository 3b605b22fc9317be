"""What a script's statements define and use, going by its syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
EXITS = ("exit", "quit", "sys.exit", "os._exit", "raise SystemExit")
SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all that is in them, in order, but for what is in a function or a class."""
    for node in nodes:
        yield node
        if not isinstance(node, SCOPES):
            yield from in_scope(ast.iter_child_nodes(node))


def bound(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these statements give a value to."""
    names = set()
    for node in in_scope(nodes):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def words(node: ast.AST) -> set[str]:
    """Every name and attribute in a node."""
    found = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            found.add(part.id)
        elif isinstance(part, ast.Attribute):
            found.add(part.attr)
    return found


def used(statement: ast.stmt) -> set[str]:
    """The names that a statement takes from the top level."""
    names, local, declared = set(), set(), set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, ast.comprehension):
            local |= bound([node.target])
        elif isinstance(node, ast.FunctionDef):
            local |= bound(node.body)
    return names - (local - declared)


def defines(statement: ast.AST, targets: set[str]) -> bool:
    """Whether a statement is a definition of a function or a class, or an alias for a target.

    `area = area(r)` is a use of `area`, and no definition.
    """
    if isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value is not None:
        calls = [node.func for node in ast.walk(statement.value) if isinstance(node, ast.Call)]
        called = {function.id for function in calls if isinstance(function, ast.Name)}
        return bool(bound([statement]) & (targets - called))
    if isinstance(statement, IMPORTS):
        return bool(bound([statement]) & targets)
    return isinstance(statement, DEFINITIONS)


def definitions_in(statements: Iterable[ast.AST], targets: set[str]) -> list[ast.stmt]:
    """The definitions among these statements and in their blocks, but for those after `except`."""
    found = []
    for node in statements:
        if isinstance(node, ast.stmt) and defines(node, targets):
            found.append(node)
        elif not isinstance(node, (ast.ExceptHandler, ast.expr)):
            found += definitions_in(ast.iter_child_nodes(node), targets)
    return found


def is_plain_definition(node: ast.AST) -> bool:
    """Whether a node is `def`, `class` or `one_name = another`."""
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Name)
    return isinstance(node, DEFINITIONS)


def is_exit(statement: ast.stmt) -> bool:
    """Whether a statement is itself an exit, as `sys.exit(main())` is."""
    if not isinstance(statement, (ast.Expr, ast.Raise)):
        return False
    return ast.unparse(statement).partition("(")[0] in EXITS


def is_main_block(statement: ast.stmt) -> bool:
    """Whether a statement is `if __name__ == "__main__"`."""
    if not isinstance(statement, ast.If):
        return False
    test = ast.unparse(statement.test)
    return test in ("__name__ == '__main__'", "'__main__' == __name__")


def needed_from_main_blocks(body: list[ast.stmt], targets: set[str], known: set[str]) -> set[str]:
    """The names that the targets need, and that only a main block defines, or defines anew.

    `known` are the names that have a value before the file runs.
    """
    inside: list[ast.stmt] = []
    outside: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If) and is_main_block(statement):
            inside += statement.body
            outside += statement.orelse
        else:
            outside.append(statement)
    uses: dict[str, set[str]] = {}
    for statement in definitions_in(inside + outside, targets):
        for name in bound([statement]):
            uses.setdefault(name, set()).update(used(statement))
    reached, waiting = set(targets), list(targets)
    while waiting:
        more = uses.get(waiting.pop(), set()) - reached
        reached |= more
        waiting += more
    redefined = targets & bound(node for node in in_scope(inside) if is_plain_definition(node))
    return redefined | (reached & bound(inside)) - bound(outside) - known


def undefined_in_annotations(tree: ast.Module, known: set[str]) -> ast.Name | None:
    """The first name in a function's annotations that nothing in the file defines."""
    annotations = []
    known = known | bound(tree.body)
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS):
            known |= bound(node.body)
            known.update(parameter.name for parameter in getattr(node, "type_params", ()))
        if isinstance(node, ast.FunctionDef) and node.returns:
            annotations.append(node.returns)
        elif isinstance(node, ast.arg) and node.annotation:
            annotations.append(node.annotation)
    if "*" in known:
        return None
    names = [node for node in in_scope(annotations) if isinstance(node, ast.Name)]
    return next((name for name in names if name.id not in known), None)
