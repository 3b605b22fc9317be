//! A contract's types in Rust, and the generated code that converts between those and C's.

use std::collections::BTreeSet;

use askama::Template;

use crate::value::{Field, Returns, Signature, Type};

/// The name of the generated entry point. It is not `solve`, which a submission may export itself.
pub const SYMBOL: &str = "mutagrade_solve";

#[derive(Template)]
#[template(path = "rust/templates/solve.rs", config = "src/language/askama.toml", escape = "none")]
struct RustHeader {
    declaration: String,
    structs: String,
    hash: String,
}

#[derive(Template)]
#[template(path = "rust/templates/glue.rs", config = "src/language/askama.toml", escape = "none")]
struct Glue {
    structs: String,
    helpers: String,
}

#[derive(Template)]
#[template(path = "rust/templates/entry.rs", config = "src/language/askama.toml", escape = "none")]
struct EntryPoint<'a> {
    /// The statements that call the plain `solve`, and fill in `out`.
    call: String,
    symbol: &'a str,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RustStruct {
    /// Its name, with any type parameters.
    name: String,
    /// Each field's declaration, such as `x: f64`.
    fields: Vec<String>,
}

/// The declaration of a plain `solve`.
pub fn declaration(signature: &Signature) -> String {
    let parameters = comma_separated(signature.args.iter().map(parameter));
    format!("fn solve({parameters}) -> {}", owned_type(&signature.result_type(), "String"))
}

fn parameter(Field { name, ty }: &Field) -> String {
    match ty {
        Type::String | Type::Json => format!("{name}: &str"),
        Type::List(item) => format!("{name}: &[{}]", owned_type(item, "String")),
        Type::Set(_) | Type::Map(_) | Type::Python => unreachable!("the signature is lowered"),
        Type::F64 | Type::I64 | Type::Bool | Type::Option(_) | Type::Tuple(_) => {
            format!("{name}: {}", owned_type(ty, "String"))
        }
    }
}

/// The declarations for code that exports the C entry point itself.
pub fn header(signature: &Signature) -> String {
    let hash = format!("0x{:016x}", signature.hash());
    RustHeader { declaration: declaration(signature), structs: structs(signature), hash }
        .to_string()
}

/// The structs and functions that [`entry_point`] needs in scope.
pub fn glue(signature: &Signature) -> String {
    let helpers = match &signature.returns {
        Returns::Named(fields) if fields.len() == 1 => trait_for_a_lone_result(&fields[0].ty),
        Returns::Named(_) | Returns::Single(_) => String::new(),
    };
    Glue { structs: structs(signature), helpers }.to_string()
}

/// A function that is exported as `symbol`, and calls the plain `solve` of the module above its own.
pub fn entry_point(signature: &Signature, symbol: &str) -> String {
    let mut call = String::new();
    if signature.results().iter().any(|field| !is_scalar(&field.ty)) {
        call += "release();\n";
    }
    for (i, Field { name, ty }) in signature.args.iter().enumerate() {
        let borrow = if matches!(ty, Type::String | Type::Json | Type::List(_)) { "&" } else { "" };
        call += &format!("let arg{i} = {borrow}{};\n", from_c(ty, &format!("args.{name}")));
    }
    let args = comma_separated((0..signature.args.len()).map(|i| format!("arg{i}")));
    let mut result = format!("super::solve({args})");
    if matches!(&signature.returns, Returns::Named(fields) if fields.len() == 1) {
        result = format!("One::in_a_tuple({result})");
    }
    // A string's type is left open, so that `String` and `&str` both do.
    call += &format!("let result: {} = {result};\n", owned_type(&signature.result_type(), "_"));
    call += &format!("*out = solve_result {{ {} }};", result_fields(&signature.returns));
    EntryPoint { call, symbol }.to_string()
}

fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::F64 | Type::I64 | Type::Bool)
}

/// The fields of a `solve_result` that is made from the variable `result`.
fn result_fields(returns: &Returns) -> String {
    match returns {
        Returns::Single(ty) => format!("value: {}", to_c(ty, "result")),
        Returns::Named(fields) => comma_separated(fields.iter().enumerate().map(|(i, field)| {
            format!("{}: {}", field.name, to_c(&field.ty, &format!("result.{i}")))
        })),
    }
}

/// The trait `One`, by which a lone named result may be returned as `x` as well as `(x,)`.
fn trait_for_a_lone_result(ty: &Type) -> String {
    let mut code = "pub trait One<T> { fn in_a_tuple(self) -> (T,); }\n".to_owned();
    for form in BTreeSet::from([owned_type(ty, "String"), owned_type(ty, "&'a str")]) {
        code += &format!(
            "impl<'a> One<{form}> for {form} {{ fn in_a_tuple(self) -> ({form},) {{ (self,) }} }}\n\
             impl<'a> One<{form}> for ({form},) {{ fn in_a_tuple(self) -> ({form},) {{ self }} }}\n"
        );
    }
    code
}

fn comma_separated(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

/// A tuple of these types or expressions.
fn tuple(parts: impl ExactSizeIterator<Item = String>) -> String {
    let comma = if parts.len() == 1 { "," } else { "" };
    format!("({}{comma})", comma_separated(parts))
}

/// The Rust type that owns a value of `ty`, with `string` as the type of its strings.
fn owned_type(ty: &Type, string: &str) -> String {
    match ty {
        Type::String | Type::Json => string.to_owned(),
        Type::List(item) => format!("Vec<{}>", owned_type(item, string)),
        Type::Option(value) => format!("Option<{}>", owned_type(value, string)),
        Type::Tuple(parts) => tuple(parts.iter().map(|part| owned_type(part, string))),
        Type::Set(_) | Type::Map(_) | Type::Python => unreachable!("the signature is lowered"),
        Type::F64 | Type::I64 | Type::Bool => ty.to_string(),
    }
}

/// The Rust type that has the C layout of `ty`.
fn c_type(ty: &Type) -> String {
    let parameters = comma_separated(ty.parts().iter().map(c_type));
    match ty {
        Type::String | Type::Json => "*const std::ffi::c_char".to_owned(),
        Type::List(_) => format!("solve_list<{parameters}>"),
        Type::Option(_) => format!("solve_option<{parameters}>"),
        Type::Tuple(parts) => format!("solve_tuple{}<{parameters}>", parts.len()),
        Type::Set(_) | Type::Map(_) | Type::Python => unreachable!("the signature is lowered"),
        Type::F64 | Type::I64 | Type::Bool => ty.to_string(),
    }
}

/// The definition of every struct of a signature, each followed by a blank line.
fn structs(signature: &Signature) -> String {
    let results = signature.results();
    let mut generic = BTreeSet::new();
    for field in signature.args.iter().chain(results.iter()) {
        add_generic_structs(&field.ty, &mut generic);
    }
    let own = [struct_of("solve_args", &signature.args), struct_of("solve_result", &results)];
    let mut code = String::new();
    for RustStruct { name, fields } in generic.into_iter().chain(own) {
        code += "#[repr(C)]\n#[allow(non_camel_case_types, non_snake_case)]\n";
        code += &format!("pub struct {name} {{\n");
        for field in fields {
            code += &format!("    pub {field},\n");
        }
        code += "}\n\n";
    }
    code
}

fn struct_of(name: &str, fields: &[Field]) -> RustStruct {
    let fields = fields.iter().map(|field| format!("{}: {}", field.name, c_type(&field.ty)));
    RustStruct { name: name.to_owned(), fields: fields.collect() }
}

/// Adds the generic struct that a type needs, and those that the types inside it need.
fn add_generic_structs(ty: &Type, all: &mut BTreeSet<RustStruct>) {
    for part in ty.parts() {
        add_generic_structs(part, all);
    }
    let needed = match ty {
        Type::List(_) => RustStruct {
            name: "solve_list<T>".into(),
            fields: vec!["items: *mut T".into(), "len: usize".into()],
        },
        Type::Option(_) => RustStruct {
            name: "solve_option<T>".into(),
            fields: vec!["some: bool".into(), "value: T".into()],
        },
        Type::Tuple(parts) => {
            let parameters = comma_separated((0..parts.len()).map(|i| format!("T{i}")));
            RustStruct {
                name: format!("solve_tuple{}<{parameters}>", parts.len()),
                fields: (0..parts.len()).map(|i| format!("_{i}: T{i}")).collect(),
            }
        }
        Type::Set(_) | Type::Map(_) | Type::Python => unreachable!("the signature is lowered"),
        Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json => return,
    };
    all.insert(needed);
}

/// An expression that makes the owned form of the C value at `place`.
fn from_c(ty: &Type, place: &str) -> String {
    match ty {
        Type::String | Type::Json => format!("text({place})"),
        Type::List(item) => format!(
            "{{ let list = &{place}; let mut all = Vec::with_capacity(list.len); \
             for i in 0..list.len {{ let item = &*list.items.add(i); all.push({}); }} all }}",
            from_c(item, "(*item)")
        ),
        Type::Option(value) => {
            let value = from_c(value, &format!("{place}.value"));
            format!("if {place}.some {{ Some({value}) }} else {{ None }}")
        }
        Type::Tuple(parts) => {
            tuple(parts.iter().enumerate().map(|(i, part)| from_c(part, &format!("{place}._{i}"))))
        }
        Type::Set(_) | Type::Map(_) | Type::Python => unreachable!("the signature is lowered"),
        Type::F64 | Type::I64 | Type::Bool => place.to_owned(),
    }
}

/// An expression that makes the C form of the owned value at `place`.
fn to_c(ty: &Type, place: &str) -> String {
    match ty {
        Type::String | Type::Json => format!("c_text(&{place})"),
        Type::List(item) => format!(
            "{{ let mut all = Vec::with_capacity({place}.len()); for item in {place} {{ all.push({}); }} \
             solve_list {{ len: all.len(), items: hold(all) }} }}",
            to_c(item, "item")
        ),
        Type::Option(value) => format!(
            "match {place} {{ Some(value) => solve_option {{ some: true, value: {} }}, \
             None => std::mem::zeroed() }}",
            to_c(value, "value")
        ),
        Type::Tuple(parts) => {
            let mut fields = Vec::new();
            for (i, part) in parts.iter().enumerate() {
                fields.push(format!("_{i}: {}", to_c(part, &format!("{place}.{i}"))));
            }
            format!("solve_tuple{} {{ {} }}", parts.len(), fields.join(", "))
        }
        Type::Set(_) | Type::Map(_) | Type::Python => unreachable!("the signature is lowered"),
        Type::F64 | Type::I64 | Type::Bool => place.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_outermost_string_or_list_of_an_argument_is_borrowed() {
        let field = |name: &str, ty: &str| Field { name: name.into(), ty: ty.parse().unwrap() };
        let args = vec![field("a", "string"), field("b", "list<list<string>>")];
        let signature = Signature::new(args, Returns::Named(vec![field("c", "option<i64>")]));
        assert_eq!(
            declaration(&signature),
            "fn solve(a: &str, b: &[Vec<String>]) -> (Option<i64>,)"
        );
    }
}
