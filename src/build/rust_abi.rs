//! A contract's types in Rust, and the code that converts between those and C's.

use std::collections::BTreeSet;

use super::fill;
use crate::value::{Field, Returns, Signature, Type};

/// The entry point that [`entry`] exports. A submission may well export a `solve` of its own.
pub const SYMBOL: &str = "mutagrade_solve";

pub fn declaration(signature: &Signature) -> String {
    let argument = |Field { name, ty }: &Field| match ty {
        Type::String | Type::Json => format!("{name}: &str"),
        Type::List(item) => format!("{name}: &[{}]", owned(item, "String")),
        _ => format!("{name}: {}", owned(ty, "String")),
    };
    let args = joined(signature.args.iter().map(argument));
    format!("fn solve({args}) -> {}", owned(&signature.result_type(), "String"))
}

pub fn header(signature: &Signature) -> String {
    let (plain, hash) = (declaration(signature), format!("0x{:016x}", signature.hash()));
    let values = [("plain", &*plain), ("structs", &structs(signature)), ("hash", &hash)];
    fill(include_str!("templates/solve.rs"), &values).replace("\n\n\n", "\n\n")
}

/// The structs and helpers that [`entry`] needs in scope.
pub fn glue(signature: &Signature) -> String {
    let helpers = match &signature.returns {
        Returns::Named(fields) if fields.len() == 1 => bare_or_in_a_tuple(&fields[0].ty),
        _ => String::new(),
    };
    fill(
        include_str!("templates/glue.rs"),
        &[("structs", &structs(signature)), ("helpers", &helpers)],
    )
}

/// An exported function that calls the `solve` of the module above.
pub fn entry(signature: &Signature, symbol: &str) -> String {
    let argument = |Field { name, ty }: &Field| {
        let borrowed = matches!(ty, Type::String | Type::Json | Type::List(_));
        format!("{}{}", if borrowed { "&" } else { "" }, from_c(ty, &format!("args.{name}")))
    };
    let points = |ty: &Type| !matches!(ty, Type::F64 | Type::I64 | Type::Bool);
    let holds = signature.results().iter().any(|field| points(&field.ty));
    let mut lets = String::from(if holds { "release();\n" } else { "" });
    for (i, field) in signature.args.iter().enumerate() {
        lets += &format!("let arg{i} = {};\n", argument(field));
    }
    let mut call =
        format!("super::solve({})", joined((0..signature.args.len()).map(|i| format!("arg{i}"))));
    let fields = match &signature.returns {
        Returns::Single(ty) => format!("value: {}", to_c(ty, "result")),
        Returns::Named(fields) => {
            if fields.len() == 1 {
                call = format!("One::in_a_tuple({call})");
            }
            let field = |(i, f): (usize, &Field)| {
                format!("{}: {}", f.name, to_c(&f.ty, &format!("result.{i}")))
            };
            joined(fields.iter().enumerate().map(field))
        }
    };
    // A string's type is left open, so that `String` and `&str` both do.
    let result = owned(&signature.result_type(), "_");
    let call = format!("{lets}let result: {result} = {call};\n*out = solve_result {{ {fields} }};");
    fill(include_str!("templates/entry.rs"), &[("call", &call), ("symbol", symbol)])
}

/// Lets a lone named result be returned as `x` as well as `(x,)`.
fn bare_or_in_a_tuple(ty: &Type) -> String {
    let forms = BTreeSet::from([owned(ty, "String"), owned(ty, "&'a str")]);
    let both = |form: &String| {
        format!(
            "impl<'a> One<{form}> for {form} {{ fn in_a_tuple(self) -> ({form},) {{ (self,) }} }}\n\
             impl<'a> One<{form}> for ({form},) {{ fn in_a_tuple(self) -> ({form},) {{ self }} }}\n"
        )
    };
    "pub trait One<T> { fn in_a_tuple(self) -> (T,); }\n".to_owned()
        + &forms.iter().map(both).collect::<String>()
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn tuple(parts: impl ExactSizeIterator<Item = String>) -> String {
    let comma = if parts.len() == 1 { "," } else { "" };
    format!("({}{comma})", joined(parts))
}

fn owned(ty: &Type, string: &str) -> String {
    match ty {
        Type::String | Type::Json => string.to_owned(),
        Type::List(item) => format!("Vec<{}>", owned(item, string)),
        Type::Option(value) => format!("Option<{}>", owned(value, string)),
        Type::Tuple(parts) => tuple(parts.iter().map(|part| owned(part, string))),
        plain => plain.to_string(),
    }
}

fn c_type(ty: &Type) -> String {
    let parts = joined(ty.parts().iter().map(c_type));
    match ty {
        Type::String | Type::Json => "*const std::ffi::c_char".to_owned(),
        Type::List(_) => format!("solve_list<{parts}>"),
        Type::Option(_) => format!("solve_option<{parts}>"),
        Type::Tuple(all) => format!("solve_tuple{}<{parts}>", all.len()),
        plain => plain.to_string(),
    }
}

fn structs(signature: &Signature) -> String {
    let members = |fields: &[Field]| {
        fields.iter().map(|f| format!("{}: {}", f.name, c_type(&f.ty))).collect()
    };
    let mut generic = BTreeSet::new();
    let results = signature.results();
    signature.args.iter().chain(&*results).for_each(|field| add_generic(&field.ty, &mut generic));
    let own = [("solve_args", members(&signature.args)), ("solve_result", members(&results))];
    let all = generic.into_iter().chain(own.map(|(name, fields)| (name.to_owned(), fields)));
    all.map(|(name, fields): (String, Vec<String>)| {
        let fields: String = fields.iter().map(|field| format!("    pub {field},\n")).collect();
        let allow = "#[allow(non_camel_case_types, non_snake_case)]";
        format!("#[repr(C)]\n{allow}\npub struct {name} {{\n{fields}}}\n\n")
    })
    .collect()
}

fn add_generic(ty: &Type, all: &mut BTreeSet<(String, Vec<String>)>) {
    ty.parts().iter().for_each(|part| add_generic(part, all));
    let fixed = |name: &str, fields: [&str; 2]| (name.to_owned(), fields.map(str::to_owned).into());
    all.insert(match ty {
        Type::List(_) => fixed("solve_list<T>", ["items: *mut T", "len: usize"]),
        Type::Option(_) => fixed("solve_option<T>", ["some: bool", "value: T"]),
        Type::Tuple(parts) => (
            format!(
                "solve_tuple{}<{}>",
                parts.len(),
                joined((0..parts.len()).map(|i| format!("T{i}")))
            ),
            (0..parts.len()).map(|i| format!("_{i}: T{i}")).collect(),
        ),
        _ => return,
    });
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
        _ => place.to_owned(),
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
            let field = |(i, part)| format!("_{i}: {}", to_c(part, &format!("{place}.{i}")));
            format!(
                "solve_tuple{} {{ {} }}",
                parts.len(),
                joined(parts.iter().enumerate().map(field))
            )
        }
        _ => place.to_owned(),
    }
}
