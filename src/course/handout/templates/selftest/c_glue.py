"""The glue for a natural function in C, around the grader's template. It follows `glue/c.rs`."""

from __future__ import annotations

from typing import NamedTuple

from .c_form import Callee
from .c_items import Function, Items
from .case import ARGS, CASE, RESULT, Type
from .source import find, inside, is_word, outside_brackets, spell, split_at

LONGEST_TYPEDEF_CHAIN = 8


class Unsuited(Exception):
    """A definition's parameters or result plainly do not suit the case."""


class Glue(NamedTuple):
    # The part that is read under the answer's macros, since those may spell its types or its name.
    call: str
    # The rest, which defines `mutagrade_run`.
    rest: str


class Variable(NamedTuple):
    """A parameter or a field."""

    ty: list[str]
    name: str
    dimensions: int


def variable(tokens: list[str]) -> Variable:
    outside = outside_brackets(tokens)
    end = next((at for at in outside if tokens[at] in ("[", ":", "__attribute__")), len(tokens))
    if end == 0 or not is_word(tokens[end - 1]):
        raise Unsuited
    ty = [token for token in tokens[: end - 1] if token != "register"]
    return Variable(ty, tokens[end - 1], sum(tokens[at] == "[" for at in outside))


def glue(callee: Callee, definition: Function, items: Items, template: str) -> Glue:
    parameters = [variable(tokens) for tokens in definition.parameters]
    if any(parameter.dimensions > 1 for parameter in parameters):
        raise Unsuited
    before, after = Statements(items), Statements(items)
    before.read_arguments(parameters)
    if "solve_result" in definition.prefix:
        after.lines.append("*(solve_result *)out = result;")
    else:
        after.write(RESULT.lowered(), "result", "(*out)", definition.prefix)
    rest = template.replace("@BEFORE@", "\n".join(before.lines))
    rest = rest.replace("@AFTER@", "\n".join(after.lines))
    rest = rest.replace("@ARGUMENTS@", numbered("p#", len(parameters)))
    rest += "\n#define mutagrade_run mutagrade_entry\n"
    return Glue(call(callee.name, definition, parameters), rest)


def numbered(pattern: str, count: int) -> str:
    return ", ".join(pattern.replace("#", str(at)) for at in range(count))


def call(name: str, definition: Function, parameters: list[Variable]) -> str:
    """Defines `mutagrade_call`, and the types of its parameters and its result."""
    text = ""
    for at, parameter in enumerate(parameters):
        ty = spell(parameter.ty) + "*" * parameter.dimensions
        # The comma operator drops a `const`.
        text += f"typedef __typeof__(((void)0, *({ty} *)0)) mutagrade_type{at};\n"
    if "inline" in definition.prefix:
        text += f"extern __typeof__({definition.name}) {definition.name};\n"
    count = len(parameters)
    declared = numbered("mutagrade_type# mutagrade_p#", count) or "void"
    return f"""{text}
        typedef __typeof__({name}({numbered("*(mutagrade_type# *)0", count)})) mutagrade_result;
        typedef mutagrade_result mutagrade_function({declared});
        _Static_assert(__builtin_types_compatible_p(__typeof__(*{name}), mutagrade_function), "");
        static mutagrade_result mutagrade_call({declared}) {{
            mutagrade_function *volatile mutagrade_pointer = {name};
            return mutagrade_pointer({numbered("mutagrade_p#", count)});
        }}"""


def mangled(ty: Type) -> str:
    """A lowered type as it is in the names of `solve.h`, such as `list_tuple2_f64_i64`."""
    kind = f"tuple{len(ty.parts)}" if ty.kind == "tuple" else ty.kind
    return "_".join([kind, *map(mangled, ty.parts)])


class Statements:
    """Statements that copy values between the C ABI and the answer's own types."""

    def __init__(self, items: Items) -> None:
        self.items = items
        self.lines: list[str] = []

    def read_arguments(self, parameters: list[Variable]) -> None:
        """Declares and sets `p0`, `p1` and so on."""
        self.lines += [f"mutagrade_type{at} p{at};" for at in range(len(parameters))]
        at = 0
        for number, (name, ty) in enumerate(zip(CASE["arg_names"], ARGS.lowered().parts)):
            if at >= len(parameters):
                raise Unsuited
            written, arg, what = parameters[at].ty, f"args->_{number}", f'"the argument {name}"'
            if ty.kind == "list" and f"solve_{mangled(ty)}" not in written:
                self.lines.append(
                    f"""__typeof__(((void)0, *p{at})) *items{at} =
                        mutagrade_allocate({arg}.length * sizeof *p{at});
                    p{at} = items{at};
                    for (long long i = 0; i < {arg}.length; i++) {{"""
                )
                self.read(ty.parts[0], f"{arg}.items[i]", f"items{at}[i]", written, what)
                at += 1
                self.lines.append(
                    f'}} _Static_assert(__builtin_classify_type(p{at} % 2) == 1, "");'
                )
                self.read(Type("i64"), f"{arg}.length", f"p{at}", [], f'"the length of {name}"')
            else:
                self.read(ty, arg, f"p{at}", written, what)
            at += 1
        if at != len(parameters):
            raise Unsuited

    def read(self, ty: Type, source: str, target: str, written: list[str], what: str) -> None:
        if f"solve_{mangled(ty)}" in written:
            self.lines.append(f"{target} = *(const solve_{mangled(ty)} *)&{source};")
        elif ty.kind in ("f64", "i64", "bool"):
            macro = "MUTAGRADE_SET_FLOAT" if ty.kind == "f64" else "MUTAGRADE_SET_INTEGER"
            self.lines.append(f"{macro}(__typeof__({target}), {target}, {source}, {what});")
        elif ty.kind in ("string", "json"):
            self.lines.append(f"MUTAGRADE_SET_TEXT({target}, {source}, {what});")
        else:
            for at, field in enumerate(self.fields_for(ty, written)):
                self.read(ty.parts[at], f"{source}._{at}", f"{target}.{field.name}", field.ty, what)

    def write(self, ty: Type, source: str, target: str, written: list[str]) -> None:
        if f"solve_{mangled(ty)}" in written:
            self.lines.append(f"*(solve_{mangled(ty)} *)&{target} = {source};")
        elif ty.kind in ("f64", "bool"):
            self.lines.append(f"{target} = (long double){source};")
        elif ty.kind == "i64":
            self.lines.append(f"{target} = MUTAGRADE_INTEGER_RESULT({source});")
        elif ty.kind in ("string", "json"):
            self.lines.append(f"{target} = MUTAGRADE_TEXT_RESULT({source});")
        elif ty.kind == "tuple" and len(ty.parts) == 1 and len(self.fields(written)) != 1:
            # One named result needs no struct.
            self.write(ty.parts[0], source, f"{target}._0", written)
        else:
            for at, field in enumerate(self.fields_for(ty, written)):
                self.write(ty.parts[at], f"{source}.{field.name}", f"{target}._{at}", field.ty)

    def fields_for(self, ty: Type, written: list[str]) -> list[Variable]:
        fields = self.fields(written)
        if ty.kind != "tuple" or len(fields) != len(ty.parts):
            raise Unsuited
        return fields

    def fields(self, ty: list[str]) -> list[Variable]:
        """The fields of the struct that a type defines or names. Any other type has none."""
        for _ in range(LONGEST_TYPEDEF_CHAIN):
            if "{" not in ty:
                ty = self.definition_of(ty)
        fields = []
        for declaration in split_at(";", inside(ty, ty.index("{")) if "{" in ty else []):
            declared = [variable(declarator) for declarator in split_at(",", declaration)]
            fields += [field._replace(ty=declared[0].ty) for field in declared]
        return fields

    def definition_of(self, ty: list[str]) -> list[str]:
        """The tokens that define the struct, the typedef or the macro that a type names."""
        for item in self.items.items:
            if "struct" in ty[:-1]:
                start = find(item.tokens, "struct", ty[ty.index("struct") + 1], "{")
                if start is not None and ")" not in item.tokens[:start]:
                    return item.tokens[start:]
            elif item.tokens[0] == "typedef" and set(item.defined_names()) & set(ty):
                return item.tokens[1:-2]
        return next((macro.body for macro in self.items.macros if macro.name in ty), [])
