"""Naming a natural function in C++ for the grader's templates. It follows `glue/cpp.rs`."""

from __future__ import annotations

from .c_form import Callee
from .c_items import Function
from .case import ARGS, CASE, Type
from .source import is_word, spell


def calls(callee: Callee) -> list[str]:
    """Each way of calling a callee, from the likeliest on."""
    scope = "".join(f"::{name}" for name in callee.scope)
    path = f"{scope}::{callee.name}"
    called = f"mutagrade_object.{callee.name}" if callee.is_method() else path
    call = f"""
        using mutagrade_receiver = {scope if callee.is_method() else "char"};
        template <class mutagrade_Object, class... mutagrade_Args> decltype(auto)
        mutagrade_call(mutagrade_Object &mutagrade_object, mutagrade_Args &&...mutagrade_args) {{
            return {called}(static_cast<mutagrade_Args &&>(mutagrade_args)...);
        }}"""
    definitions = sorted(callee.definitions, key=distance)
    lengths = [len(definition.parameters) for definition in definitions]
    pointers = []
    for definition in definitions:
        if is_template(definition):
            pointers.append(template_pointer(definition))
        else:
            # A method's parameters may be of types that only its class can name.
            by_count = callee.is_method() and lengths.count(len(definition.parameters)) == 1
            pointers.append(overload_pointer(path, definition, by_count))
    is_plain = len(definitions) == 1 and not is_template(definitions[0])
    by_address = f"using mutagrade_pointer = decltype(&{path});"
    pointers.insert(0 if is_plain else len(pointers), by_address)
    return [pointer + call for pointer in pointers]


def has_floats(ty: Type) -> bool:
    return ty.kind == "f64" or any(map(has_floats, ty.parts))


def distance(definition: Function) -> tuple[int, int, int]:
    """How ill a definition suits the case: by its number of parameters, and then by their types."""
    of_another_kind = narrow = 0
    for ty, parameter in zip(ARGS.parts, definition.parameters):
        of_another_kind += ("double" in parameter or "float" in parameter) != has_floats(ty)
        narrow += "float" in parameter or "int" in parameter
    return abs(len(definition.parameters) - len(ARGS.parts)), of_another_kind, narrow


def is_template(definition: Function) -> bool:
    return "template" in definition.prefix or any("auto" in it for it in definition.parameters)


def overload_pointer(path: str, definition: Function, by_count: bool) -> str:
    """Defines `mutagrade_pointer` as the overload with this definition's parameters, or as many."""
    parameters = [spell(parameter) for parameter in definition.parameters]
    deduced = "class mutagrade_R"
    if by_count:
        parameters = [f"mutagrade_P{at}" for at in range(len(parameters))]
        deduced += "".join(f", class {name}" for name in parameters)
    listed = f"({', '.join(parameters)})"
    return f"""
        template <{deduced}> auto mutagrade_pick(mutagrade_R (*){listed}) -> void (*){listed};
        template <{deduced}, class mutagrade_C>
        auto mutagrade_pick(mutagrade_R (mutagrade_C::*){listed}) -> void (*){listed};
        template <{deduced}, class mutagrade_C>
        auto mutagrade_pick(mutagrade_R (mutagrade_C::*){listed} const) -> void (*){listed};
        using mutagrade_pointer = decltype(mutagrade_pick(&{path}));"""


def template_pointer(definition: Function) -> str:
    """Defines `mutagrade_pointer` for a template. An open type gets the case's usual one."""
    prefix = definition.prefix
    open_types = {"auto"}
    for kind, name, after in zip(prefix, prefix[1:], prefix[2:]):
        if is_word(kind) and is_word(name) and after in ",>=":
            open_types.add(name)
    includes, parameters = "", []
    written = iter(definition.parameters)
    for usual, parameter in zip(CASE["languages"]["cpp"]["usual_types"], written):
        is_array = usual["item"] is not None and ("*" in parameter or "[" in parameter)
        if open_types & set(parameter):
            includes += "".join(f"#include <{name}>\n" for name in usual["headers"])
            parameters.append(f"{usual['item']} *" if is_array else f"{usual['whole']} &")
        else:
            parameters.append(spell(parameter))
        if is_array:
            parameters.append(spell(next(written, [])))
    return f"{includes}using mutagrade_pointer = void (*)({', '.join(parameters)});"
