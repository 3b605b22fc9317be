//! How a contract's types and function are written in Rust.

use crate::value::{Field, Signature, Type};

/// The function's declaration, after the `use` lines that it needs.
pub fn declaration(signature: &Signature) -> String {
    let head = head(signature);
    format!("{}{head}", imports(&head))
}

/// A function that builds and passes nothing.
pub fn stub(signature: &Signature) -> String {
    let head = head(signature);
    let imports = imports(&head);
    let gap = if imports.is_empty() { "" } else { "\n" };
    format!("{imports}{gap}pub {head} {{\n    todo!()\n}}\n")
}

fn head(signature: &Signature) -> String {
    let parameters = comma_separated(signature.args.iter().map(parameter));
    format!("fn {}({parameters}) -> {}", signature.entry, shown_type(&signature.result_type()))
}

fn imports(head: &str) -> String {
    let mut lines = String::new();
    for collection in ["HashMap", "HashSet"] {
        if head.contains(&format!("{collection}<")) {
            lines += &format!("use std::collections::{collection};\n");
        }
    }
    lines
}

/// A parameter. Only its outermost string or collection is borrowed.
fn parameter(Field { name, ty }: &Field) -> String {
    let owned = shown_type(ty);
    if is_borrowed(ty) {
        format!("{name}: {}", borrowed(&owned))
    } else {
        format!("{name}: {owned}")
    }
}

/// Whether the declaration takes an argument of this type by reference.
pub fn is_borrowed(ty: &Type) -> bool {
    matches!(ty.lowered(), Type::String | Type::Json | Type::List(_))
}

/// The usual way to borrow an owned type: `&str` for `String`, and `&[T]` for `Vec<T>`.
pub fn borrowed(owned: &str) -> String {
    if owned == "String" {
        return "&str".to_owned();
    }
    match owned.strip_prefix("Vec<").and_then(|rest| rest.strip_suffix('>')) {
        Some(item) => format!("&[{item}]"),
        None => format!("&{owned}"),
    }
}

/// The owned type that a declaration shows.
pub fn shown_type(ty: &Type) -> String {
    match ty {
        Type::List(item) => format!("Vec<{}>", shown_type(item)),
        Type::Option(value) => format!("Option<{}>", shown_type(value)),
        Type::Tuple(parts) => tuple(parts.iter().map(shown_type)),
        // A float has no hash. Nor has a `HashSet`, so a set inside a key is shown as a `Vec`.
        Type::Set(key) if !key.contains(&Type::F64) => {
            format!("HashSet<{}>", shown_type(&key.lowered()))
        }
        Type::Map(parts) if !parts[0].contains(&Type::F64) => {
            format!("HashMap<{}, {}>", shown_type(&parts[0].lowered()), shown_type(&parts[1]))
        }
        Type::Set(_) | Type::Map(_) | Type::Python => shown_type(&ty.lowered()),
        Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json => owned_type(ty, "String"),
    }
}

/// The type in which generated code owns a value of `ty`, with `string` as the type of its strings.
pub fn owned_type(ty: &Type, string: &str) -> String {
    let parts = ty.parts().iter().map(|part| owned_type(part, string));
    match ty {
        Type::String | Type::Json | Type::Python => string.to_owned(),
        Type::List(_) => format!("Vec<{}>", comma_separated(parts)),
        Type::Option(_) => format!("Option<{}>", comma_separated(parts)),
        Type::Set(_) => format!("ItemsOfASet<{}>", comma_separated(parts)),
        Type::Map(_) => format!("EntriesOfAMap<{}>", tuple(parts)),
        Type::Tuple(_) => tuple(parts),
        Type::F64 | Type::I64 | Type::Bool => ty.to_string(),
    }
}

pub fn comma_separated(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

/// A tuple of these types or expressions.
pub fn tuple(parts: impl ExactSizeIterator<Item = String>) -> String {
    let comma = if parts.len() == 1 { "," } else { "" };
    format!("({}{comma})", comma_separated(parts))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Returns;

    fn field(name: &str, ty: &str) -> Field {
        Field { name: name.into(), ty: ty.parse().unwrap() }
    }

    #[test]
    fn only_the_outermost_string_or_list_of_an_argument_is_borrowed() {
        let args = vec![field("a", "string"), field("b", "list<list<string>>")];
        let signature = Signature::new(args, Returns::Named(vec![field("c", "option<i64>")]));
        assert_eq!(
            declaration(&signature),
            "fn solve(a: &str, b: &[Vec<String>]) -> (Option<i64>,)"
        );
    }

    #[test]
    fn a_set_or_a_map_is_hashed_where_its_keys_allow() {
        let args = vec![field("a", "set<set<i64>>"), field("b", "map<f64, bool>")];
        let signature = Signature::new(args, Returns::Single(Type::Bool));
        assert_eq!(
            declaration(&Signature { entry: "check".into(), ..signature }),
            "use std::collections::HashSet;\n\
             fn check(a: &HashSet<Vec<i64>>, b: &[(f64, bool)]) -> bool"
        );
    }
}
