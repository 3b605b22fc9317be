//! The types of arguments and results, and how a contract spells them.

use std::fmt;
use std::str::FromStr;

use crate::text;

const MAX_NESTING: usize = 16;
const NAMES: [&str; 8] = ["f64", "i64", "bool", "string", "json", "list", "tuple", "option"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    F64,
    I64,
    Bool,
    String,
    Json,
    List(Box<Type>),
    Tuple(Vec<Type>),
    Option(Box<Type>),
}

impl Type {
    /// The types directly inside this one.
    pub fn parts(&self) -> &[Type] {
        match self {
            Type::List(inner) | Type::Option(inner) => std::slice::from_ref(inner),
            Type::Tuple(parts) => parts,
            _ => &[],
        }
    }

    pub fn contains(&self, leaf: &Type) -> bool {
        self == leaf || self.parts().iter().any(|part| part.contains(leaf))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::F64 => f.write_str("f64"),
            Type::I64 => f.write_str("i64"),
            Type::Bool => f.write_str("bool"),
            Type::String => f.write_str("string"),
            Type::Json => f.write_str("json"),
            Type::List(item) => write!(f, "list<{item}>"),
            Type::Option(value) => write!(f, "option<{value}>"),
            Type::Tuple(parts) => {
                let parts: Vec<String> = parts.iter().map(Type::to_string).collect();
                write!(f, "tuple<{}>", parts.join(", "))
            }
        }
    }
}

impl FromStr for Type {
    type Err = String;

    fn from_str(mut rest: &str) -> Result<Type, String> {
        let parsed = parse(&mut rest, 0)?;
        match rest.trim() {
            "" => Ok(parsed),
            extra => Err(format!("`{}` is left over after `{parsed}`", text::shorten(extra, 40))),
        }
    }
}

fn parse(rest: &mut &str, depth: usize) -> Result<Type, String> {
    if depth > MAX_NESTING {
        return Err(format!("it is over the nesting limit of {MAX_NESTING} levels"));
    }
    *rest = rest.trim_start();
    let (word, after) = rest.split_at(rest.find(['<', '>', ',']).unwrap_or(rest.len()));
    *rest = after;
    let name = word.trim().to_lowercase();
    let mut parts = Vec::new();
    if take(rest, '<') {
        while parts.is_empty() || take(rest, ',') {
            parts.push(parse(rest, depth + 1)?);
        }
        if !take(rest, '>') {
            return Err(format!("`{name}<` has no closing `>`"));
        }
    }
    match (name.as_str(), parts.as_slice()) {
        ("f64", []) => Ok(Type::F64),
        ("i64", []) => Ok(Type::I64),
        ("bool", []) => Ok(Type::Bool),
        ("string", []) => Ok(Type::String),
        ("json", []) => Ok(Type::Json),
        ("list", [item]) => Ok(Type::List(Box::new(item.clone()))),
        ("option", [Type::Option(_)]) => {
            Err("an option cannot be directly inside an option; use one".to_owned())
        }
        ("option", [value]) => Ok(Type::Option(Box::new(value.clone()))),
        ("tuple", [_, ..]) => Ok(Type::Tuple(parts)),
        ("list" | "option", _) => Err(format!("`{name}` takes one type, as in `{name}<f64>`")),
        ("tuple", _) => Err("`tuple` takes its types, as in `tuple<f64, i64>`".to_owned()),
        (known, _) if NAMES.contains(&known) => Err(format!("`{name}` takes no `<...>`")),
        _ => Err(format!(
            "`{}` is not a type; use f64, i64, bool, string, json, list<T>, tuple<A, B> or option<T>",
            text::shorten(word.trim(), 40)
        )),
    }
}

fn take(rest: &mut &str, symbol: char) -> bool {
    rest.trim_start().strip_prefix(symbol).map(|after| *rest = after).is_some()
}
