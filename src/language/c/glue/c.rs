//! The glue for a natural function in C.
//!
//! C cannot name the types of a function's parameters, so they are copied from its definition. The
//! compiler then checks that they are the function's, and that each can hold its argument.

use askama::Template;

use super::structs::{self, Variable};
use crate::language::c::abi;
use crate::language::c::form::Callee;
use crate::language::c::items::{self, Function, Items};
use crate::value::{Signature, Type};

pub struct CGlue {
    /// It defines `mutagrade_call`, and the types of its parameters and result.
    pub call: String,
    /// It defines the entry point.
    pub entry: String,
}

#[derive(Template)]
#[template(path = "c/templates/glue.c", config = "src/language/askama.toml", escape = "none")]
struct Entry {
    /// The types that have the layouts of `solve_args` and `solve_result`.
    args: String,
    result: String,
    before_the_call: Vec<String>,
    arguments: String,
    after_the_call: Vec<String>,
}

/// The glue for one definition, unless its parameters or its result plainly do not suit the case.
pub fn glue(
    signature: &Signature,
    files: &[Items],
    callee: &Callee,
    definition: &Function,
) -> Option<CGlue> {
    let signature = signature.lowered();
    let parameters: Vec<Variable> = definition
        .parameters
        .iter()
        .map(|tokens| Variable::parse(tokens))
        .collect::<Option<_>>()?;
    if parameters.iter().any(|parameter| parameter.dimensions > 1) {
        return None;
    }

    let mut before = Statements { files, lines: Vec::new() };
    before.read_arguments(&signature, &parameters)?;
    let mut after = Statements { files, lines: Vec::new() };
    if definition.prefix.contains(&"solve_result") {
        after.lines.push("*(solve_result *)out = result;".to_owned());
    } else {
        after.write(&signature.result_type(), "result", "(*out)", &definition.prefix)?;
    }
    let entry = Entry {
        args: layout(&signature.args_type()),
        result: layout(&signature.result_type()),
        before_the_call: before.lines,
        arguments: numbered("p#", parameters.len()),
        after_the_call: after.lines,
    };
    Some(CGlue { call: call(callee, definition, &parameters), entry: entry.to_string() })
}

/// The entry point, with a blank for each part that depends on the solver.
pub fn with_blanks(signature: &Signature) -> String {
    let entry = Entry {
        args: layout(&signature.args_type()),
        result: layout(&signature.result_type()),
        before_the_call: vec!["@BEFORE@".to_owned()],
        arguments: "@ARGUMENTS@".to_owned(),
        after_the_call: vec!["@AFTER@".to_owned()],
    };
    entry.to_string()
}

/// A list of `count` copies of `pattern`, each with its number in place of `#`.
fn numbered(pattern: &str, count: usize) -> String {
    let all: Vec<String> = (0..count).map(|at| pattern.replace('#', &at.to_string())).collect();
    all.join(", ")
}

fn call(callee: &Callee, definition: &Function, parameters: &[Variable]) -> String {
    let mut text = String::new();
    for (at, parameter) in parameters.iter().enumerate() {
        let star = if parameter.dimensions == 1 { "*" } else { "" };
        let ty = items::spell(&parameter.ty);
        // The comma operator drops a `const`.
        text += &format!("typedef __typeof__(((void)0, *({ty}{star} *)0)) mutagrade_type{at};\n");
    }
    let count = parameters.len();
    let name = callee.name;
    let samples = numbered("*(mutagrade_type# *)0", count);
    let declared = match count {
        0 => "void".to_owned(),
        _ => numbered("mutagrade_type# mutagrade_p#", count),
    };
    let passed = numbered("mutagrade_p#", count);
    if definition.prefix.contains(&"inline") {
        // Without this, an inline function has no address.
        text += &format!("extern __typeof__({0}) {0};\n", definition.name);
    }
    // Through a volatile pointer, a function named `sqrt` is not taken for the library's.
    text + &format!(
        "typedef __typeof__({name}({samples})) mutagrade_result;
         typedef mutagrade_result mutagrade_function({declared});
         _Static_assert(__builtin_types_compatible_p(__typeof__(*{name}), mutagrade_function), \"\");
         static mutagrade_result mutagrade_call({declared}) {{
             mutagrade_function *volatile mutagrade_pointer = {name};
             return mutagrade_pointer({passed});
         }}"
    )
}

/// A C type that has the C ABI's layout for a lowered type, and needs no header.
fn layout(ty: &Type) -> String {
    let parts: Vec<String> = ty.parts().iter().map(layout).collect();
    let fields = match ty {
        Type::F64 => return "double".to_owned(),
        Type::I64 => return "long long".to_owned(),
        Type::Bool => return "_Bool".to_owned(),
        Type::String | Type::Json => return "__typeof__(const char *)".to_owned(),
        Type::Set(_) | Type::Map(_) | Type::Python => return layout(&ty.lowered()),
        Type::List(_) => format!("{} *items; long long length; ", parts[0]),
        Type::Option(_) => format!("_Bool some; {} value; ", parts[0]),
        Type::Tuple(_) => {
            parts.iter().enumerate().map(|(at, part)| format!("{part} _{at}; ")).collect()
        }
    };
    format!("struct {{ {fields}}}")
}

/// The name of the C ABI's struct for `ty`, if that is the type that the solver has `written`.
fn abi_struct(ty: &Type, written: &[&str]) -> Option<String> {
    let name = abi::struct_name(ty);
    written.contains(&name.as_str()).then_some(name)
}

/// Statements that copy values between the C ABI and the solver's own types.
///
/// Each method gives `None` if C has no natural form for the value. `from` and `to` are C expressions.
struct Statements<'a> {
    files: &'a [Items<'a>],
    lines: Vec<String>,
}

impl<'a> Statements<'a> {
    /// Declares and sets `p0`, `p1` and so on.
    fn read_arguments(&mut self, signature: &Signature, parameters: &[Variable<'a>]) -> Option<()> {
        for at in 0..parameters.len() {
            self.lines.push(format!("mutagrade_type{at} p{at};"));
        }
        let mut at = 0;
        for (number, arg) in signature.args.iter().enumerate() {
            let written = &parameters.get(at)?.ty;
            let from = format!("args->_{number}");
            let what = format!("\"the argument {}\"", arg.name);
            if let Type::List(item) = &arg.ty
                && abi_struct(&arg.ty, written).is_none()
            {
                self.lines.push(format!(
                    "__typeof__(((void)0, *p{at})) *items{at} = \
                     mutagrade_allocate({from}.length * sizeof *p{at});
                     p{at} = items{at};
                     for (long long i = 0; i < {from}.length; i++) {{"
                ));
                let (from_item, to_item) = (format!("{from}.items[i]"), format!("items{at}[i]"));
                self.read(item, &from_item, &to_item, written, &what)?;
                at += 1;
                self.lines.push(format!(
                    "}}\n_Static_assert(__builtin_classify_type(p{at} % 2) == 1, \"\");"
                ));
                let what = format!("\"the length of {}\"", arg.name);
                self.read(&Type::I64, &format!("{from}.length"), &format!("p{at}"), &[], &what)?;
            } else {
                self.read(&arg.ty, &from, &format!("p{at}"), written, &what)?;
            }
            at += 1;
        }
        (at == parameters.len()).then_some(())
    }

    /// Copies an argument, or a part of one. `what` is a C string that names it for a message.
    fn read(
        &mut self,
        ty: &Type,
        from: &str,
        to: &str,
        written: &[&'a str],
        what: &str,
    ) -> Option<()> {
        if let Some(name) = abi_struct(ty, written) {
            self.lines.push(format!("{to} = *(const {name} *)&{from};"));
            return Some(());
        }
        let arguments = format!("{to}, {from}, {what}");
        match ty {
            Type::F64 => {
                self.lines.push(format!("MUTAGRADE_SET_FLOAT(__typeof__({to}), {arguments});"));
            }
            Type::I64 | Type::Bool => {
                self.lines.push(format!("MUTAGRADE_SET_INTEGER(__typeof__({to}), {arguments});"));
            }
            Type::String | Type::Json => {
                self.lines.push(format!("MUTAGRADE_SET_TEXT({arguments});"))
            }
            Type::Tuple(parts) => {
                for (at, field) in self.fields(written, parts.len())?.iter().enumerate() {
                    let to = format!("{to}.{}", field.name);
                    self.read(&parts[at], &format!("{from}._{at}"), &to, &field.ty, what)?;
                }
            }
            Type::List(_) | Type::Option(_) | Type::Set(_) | Type::Map(_) | Type::Python => {
                return None;
            }
        }
        Some(())
    }

    /// Copies the result, or a part of it.
    fn write(&mut self, ty: &Type, from: &str, to: &str, written: &[&'a str]) -> Option<()> {
        if let Some(name) = abi_struct(ty, written) {
            self.lines.push(format!("*({name} *)&{to} = {from};"));
            return Some(());
        }
        let value = match ty {
            Type::F64 | Type::Bool => format!("(long double){from}"),
            Type::I64 => format!("MUTAGRADE_INTEGER_RESULT({from})"),
            Type::String | Type::Json => format!("MUTAGRADE_TEXT_RESULT({from})"),
            // One named result needs no struct.
            Type::Tuple(parts) if parts.len() == 1 && self.fields(written, 1).is_none() => {
                return self.write(&parts[0], from, &format!("{to}._0"), written);
            }
            Type::Tuple(parts) => {
                for (at, field) in self.fields(written, parts.len())?.iter().enumerate() {
                    let from = format!("{from}.{}", field.name);
                    self.write(&parts[at], &from, &format!("{to}._{at}"), &field.ty)?;
                }
                return Some(());
            }
            Type::List(_) | Type::Option(_) | Type::Set(_) | Type::Map(_) | Type::Python => {
                return None;
            }
        };
        self.lines.push(format!("{to} = {value};"));
        Some(())
    }

    /// The fields of a struct, if it has `count` of them.
    fn fields(&self, written: &[&'a str], count: usize) -> Option<Vec<Variable<'a>>> {
        let fields = structs::fields(self.files, written)?;
        (fields.len() == count).then_some(fields)
    }
}
