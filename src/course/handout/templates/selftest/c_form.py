"""Finding the function to call in C or C++. It follows `language/c/form.rs`."""

from __future__ import annotations

from typing import NamedTuple

from .c_items import SOLUTION, Function, Items
from .source import has, is_word, outside_brackets

LONGEST_ALIAS_CHAIN = 4


class Callee(NamedTuple):
    """A function, a method or an alias that has the entry's name."""

    name: str
    scope: list[str]
    # The definitions that the name may stand for. A lambda has none.
    definitions: list[Function]

    def is_method(self) -> bool:
        return self.scope[-1:] == [SOLUTION]


class Alias(NamedTuple):
    # The last word of what it stands for.
    target: str
    # The name by which that function can be called, and its address taken.
    called_as: str
    is_surely_callable: bool = False


def takes_the_abis_structs(function: Function) -> bool:
    return len(function.parameters) == 2 and "solve_args" in function.parameters[0]


def takes_two_pointers(function: Function) -> bool:
    """Whether it could be the C ABI's, with structs under other names. Strings are not those."""
    if len(function.parameters) != 2:
        return False
    first, second = function.parameters
    is_a_string = "char" in first and first.count("*") == 1
    return "*" in first and "*" in second and not is_a_string


def callees_named(name: str, items: Items) -> list[Callee]:
    """All that has this name. Methods come last."""
    callees: list[Callee] = []
    for function in items.functions:
        if function.name == name and callees and callees[-1].scope == function.scope:
            callees[-1].definitions.append(function)
        elif function.name == name:
            callees.append(Callee(name, function.scope, [function]))
    alias = alias_named(name, items)
    if alias:
        definitions = definitions_behind(alias.target, items)
        if definitions or alias.is_surely_callable:
            callees.insert(0, Callee(alias.called_as, [], definitions))
    return sorted(callees, key=Callee.is_method)


def definitions_behind(name: str, items: Items) -> list[Function]:
    for _ in range(LONGEST_ALIAS_CHAIN):
        found = [function for function in items.functions if function.name == name]
        alias = alias_named(name, items)
        if found or alias is None:
            return found
        name = alias.target
    return []


def words(tokens: list[str]) -> list[str]:
    return [token for token in tokens if is_word(token)]


def alias_named(name: str, items: Items) -> Alias | None:
    for macro in reversed(items.macros):
        if macro.name != name:
            continue
        if not macro.parameters:
            return Alias(macro.body[-1], name) if macro.body else None
        # A macro with parameters is an alias only if it passes them on as they are.
        passed = words(macro.body)
        only_calls = all(is_word(token) or token in "(),." for token in macro.body)
        if passed and only_calls and passed[1:] in (words(macro.parameters), ["__VA_ARGS__"]):
            return Alias(passed[0], passed[0])
        return None
    for tokens, scope, _, _ in items.items:
        if scope or name not in tokens:
            continue
        equals = next((at for at in outside_brackets(tokens) if tokens[at] == "="), 0)
        declared, value = tokens[:equals], tokens[equals + 1 :]
        is_pointer = has(declared, name, ")", "(")
        if is_pointer or (len(declared) > 1 and declared[-1] == name):
            if (value[:1] == ["["] or value[:2] == ["+", "["]) and "{" in value:
                return Alias("", name, is_surely_callable=True)
            if words(value):
                return Alias(words(value)[-1], name, is_pointer)
    return None
