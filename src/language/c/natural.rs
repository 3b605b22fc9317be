//! A case's function as a C or C++ programmer would declare it.

use std::collections::BTreeSet;

use super::abi;
use super::variant::Variant;
use crate::value::{Field, Returns, Signature, Type};

/// The name of the struct that holds several results.
const RESULT: &str = "Result";

/// A function's declaration, and what must come before it.
pub struct Declaration {
    /// The standard headers that it needs.
    pub headers: BTreeSet<&'static str>,
    /// The definition of the struct that it returns, or nothing.
    result_struct: String,
    /// Its result, name and parameters.
    head: String,
}

impl Declaration {
    /// The natural form of a signature. C has none for a returned list, an option, a nested value or
    /// an error.
    pub fn of(signature: &Signature, variant: Variant) -> Option<Declaration> {
        match variant {
            Variant::C if signature.may_fail => None,
            Variant::C => in_c(&signature.lowered()),
            Variant::Cpp => Some(in_cpp(signature)),
        }
    }

    /// Its text, with `ending` in place of the function's body.
    pub fn text(&self, ending: &str) -> String {
        let mut text: String =
            self.headers.iter().map(|name| format!("#include <{name}>\n")).collect();
        if !text.is_empty() {
            text.push('\n');
        }
        if !self.result_struct.is_empty() {
            text += &format!("{}\n\n", self.result_struct);
        }
        text + &self.head + ending
    }
}

/// How the function is declared: in its natural form if it has one, and else as the C ABI has it.
pub fn declaration(signature: &Signature, variant: Variant) -> String {
    match Declaration::of(signature, variant) {
        Some(natural) => natural.text(";"),
        None => abi::declaration(signature),
    }
}

/// A file up to where the function's body begins. A body has no place for includes, so the usual
/// ones are here.
pub fn opening(signature: &Signature, variant: Variant) -> String {
    let usual = match variant {
        Variant::C => "ctype.h limits.h math.h stdlib.h string.h",
        Variant::Cpp => "algorithm climits cmath map numeric set stdexcept string vector",
    };
    let mut text: String = usual.split(' ').map(|name| format!("#include <{name}>\n")).collect();
    if variant == Variant::Cpp {
        text += "using namespace std;\n";
    }
    match Declaration::of(signature, variant) {
        Some(natural) => text + &natural.text(" {\n"),
        None => format!(
            "{text}#include \"{}\"\n\nint32_t solve(const solve_args *args, solve_result *out) {{\n",
            abi::HEADER
        ),
    }
}

fn in_c(signature: &Signature) -> Option<Declaration> {
    let mut parameters = Vec::new();
    for Field { name, ty } in &signature.args {
        if let Type::List(item) = ty {
            let mut length = format!("{name}_len");
            while signature.args.iter().any(|arg| arg.name == length) {
                length.push('_');
            }
            let item = c_type(item)?;
            parameters.push(format!("const {}*{name}", item.trim_start_matches("const ")));
            parameters.push(format!("size_t {length}"));
        } else {
            parameters.push(format!("{}{name}", c_type(ty)?));
        }
    }
    if parameters.is_empty() {
        parameters.push("void".to_owned());
    }

    let mut result_struct = String::new();
    let mut result = format!("{RESULT} ");
    if let Type::Tuple(parts) = signature.result_type() {
        let mut fields = String::new();
        for (at, part) in parts.iter().enumerate() {
            let name = match &signature.returns {
                Returns::Named(named) => named[at].name.clone(),
                Returns::Single(_) => format!("_{at}"),
            };
            fields += &format!("{}{name}; ", c_type(part)?);
        }
        result_struct = format!("typedef struct {{ {fields}}} {RESULT};");
    } else {
        result = c_type(&signature.result_type())?.to_owned();
    }

    let mut headers = BTreeSet::new();
    if signature.uses(&Type::Bool) {
        headers.insert("stdbool.h");
    }
    if signature.args.iter().any(|arg| matches!(arg.ty, Type::List(_))) {
        headers.insert("stddef.h");
    }
    let head = format!("{result}{}({})", signature.entry, parameters.join(", "));
    Some(Declaration { headers, result_struct, head })
}

/// What comes before a name to declare it in C, for a type that has no parts.
fn c_type(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::F64 => Some("double "),
        Type::I64 => Some("long long "),
        Type::Bool => Some("bool "),
        Type::String | Type::Json | Type::Python => Some("const char *"),
        Type::List(_) | Type::Tuple(_) | Type::Option(_) | Type::Set(_) | Type::Map(_) => None,
    }
}

fn in_cpp(signature: &Signature) -> Declaration {
    let mut headers = BTreeSet::new();
    let mut parameters = Vec::new();
    for Field { name, ty } in &signature.args {
        let spelled = cpp_type(ty, &mut headers);
        if matches!(ty, Type::F64 | Type::I64 | Type::Bool) {
            parameters.push(format!("{spelled} {name}"));
        } else {
            parameters.push(format!("const {spelled} &{name}"));
        }
    }
    let mut result_struct = String::new();
    let result = match &signature.returns {
        Returns::Single(ty) => cpp_type(ty, &mut headers),
        Returns::Named(named) => {
            let mut fields = String::new();
            for Field { name, ty } in named {
                fields += &format!("{} {name}; ", cpp_type(ty, &mut headers));
            }
            result_struct = format!("struct {RESULT} {{ {fields}}};");
            RESULT.to_owned()
        }
    };
    let head = format!("{result} {}({})", signature.entry, parameters.join(", "));
    Declaration { headers, result_struct, head }
}

/// The usual C++ type for a contract's type. The headers that it needs are added to `headers`.
pub fn cpp_type(ty: &Type, headers: &mut BTreeSet<&'static str>) -> String {
    let (name, header) = match ty {
        Type::F64 => return "double".to_owned(),
        Type::I64 => return "long long".to_owned(),
        Type::Bool => return "bool".to_owned(),
        Type::String | Type::Json | Type::Python => ("string", "string"),
        Type::List(_) => ("vector", "vector"),
        Type::Tuple(parts) if parts.len() == 2 => ("pair", "utility"),
        Type::Tuple(_) => ("tuple", "tuple"),
        Type::Option(_) => ("optional", "optional"),
        Type::Set(_) => ("set", "set"),
        Type::Map(_) => ("map", "map"),
    };
    headers.insert(header);
    let parts: Vec<String> = ty.parts().iter().map(|part| cpp_type(part, headers)).collect();
    if parts.is_empty() {
        format!("std::{name}")
    } else {
        format!("std::{name}<{}>", parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(arg: &str, result: &str, variant: Variant) -> Option<String> {
        let args = vec![Field { name: "a".into(), ty: arg.parse().unwrap() }];
        let signature = Signature::new(args, Returns::Single(result.parse().unwrap()));
        Some(Declaration::of(&signature, variant)?.head)
    }

    #[test]
    fn c_has_a_natural_form_only_for_flat_values() {
        let wanted = "Result solve(const char **a, size_t a_len)";
        assert_eq!(head("set<string>", "tuple<f64, i64>", Variant::C).unwrap(), wanted);
        assert_eq!(head("i64", "list<i64>", Variant::C), None);
        assert_eq!(head("list<list<f64>>", "f64", Variant::C), None);
    }

    #[test]
    fn cpp_has_one_for_every_type() {
        let wanted = "std::optional<bool> solve(const std::map<std::string, long long> &a)";
        assert_eq!(head("map<string, i64>", "option<bool>", Variant::Cpp).unwrap(), wanted);
    }
}
