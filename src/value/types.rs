//! The types of arguments and results, and how a contract spells them.

#![warn(clippy::wildcard_enum_match_arm)]

use std::fmt;
use std::str::FromStr;

use crate::text;

/// How many types a type may lie inside.
const MAX_NESTING: usize = 16;
/// The most characters of a user's text that an error quotes.
const MAX_QUOTED: usize = 40;

/// The type of an argument or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    F64,
    I64,
    Bool,
    String,
    /// Any JSON value. The C ABI carries it as text.
    Json,
    List(Box<Type>),
    Tuple(Vec<Type>),
    Option(Box<Type>),
    Set(Box<Type>),
    /// The type of the keys, and then that of the values.
    Map(Box<[Type; 2]>),
    /// Any plain value of Python's. No other language has it.
    Python,
}

impl Type {
    /// The types directly inside this one.
    pub fn parts(&self) -> &[Type] {
        match self {
            Type::List(inner) | Type::Option(inner) | Type::Set(inner) => {
                std::slice::from_ref(inner)
            }
            Type::Tuple(parts) => parts,
            Type::Map(parts) => &parts[..],
            Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json | Type::Python => &[],
        }
    }

    /// The type as the C ABI has it: a set is a list, and a map is a list of pairs.
    ///
    /// `python` never reaches native code, so `json` stands in for it.
    pub fn lowered(&self) -> Type {
        let mut parts: Vec<Type> = self.parts().iter().map(Type::lowered).collect();
        match self {
            Type::List(_) | Type::Set(_) => Type::List(Box::new(parts.remove(0))),
            Type::Map(_) => Type::List(Box::new(Type::Tuple(parts))),
            Type::Option(_) => Type::Option(Box::new(parts.remove(0))),
            Type::Tuple(_) => Type::Tuple(parts),
            Type::Python => Type::Json,
            Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json => self.clone(),
        }
    }

    /// Whether a set can hold values of this type, and a map can have them as keys.
    fn can_be_a_key(&self) -> bool {
        !matches!(self, Type::Map(_) | Type::Json | Type::Python)
            && self.parts().iter().all(Type::can_be_a_key)
    }

    /// Whether this type is `other`, or has it inside at any depth.
    pub fn contains(&self, other: &Type) -> bool {
        self == other || self.parts().iter().any(|part| part.contains(other))
    }
}

/// Spells a type as a contract does. Hashes cover this spelling, so it must not change.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::F64 => f.write_str("f64"),
            Type::I64 => f.write_str("i64"),
            Type::Bool => f.write_str("bool"),
            Type::String => f.write_str("string"),
            Type::Json => f.write_str("json"),
            Type::Python => f.write_str("python"),
            Type::Set(item) => write!(f, "set<{item}>"),
            Type::Map(parts) => write!(f, "map<{}, {}>", parts[0], parts[1]),
            Type::List(item) => write!(f, "list<{item}>"),
            Type::Option(value) => write!(f, "option<{value}>"),
            Type::Tuple(parts) => {
                let parts: Vec<String> = parts.iter().map(Type::to_string).collect();
                write!(f, "tuple<{}>", parts.join(", "))
            }
        }
    }
}

/// Reads a type in any letter case, and with any spacing.
impl FromStr for Type {
    type Err = String;

    fn from_str(spelling: &str) -> Result<Type, String> {
        let mut parser = TypeParser { rest: spelling };
        let parsed = parser.parse_type(0)?;
        let extra = parser.rest.trim();
        if !extra.is_empty() {
            let extra = text::shorten(extra, MAX_QUOTED);
            return Err(format!("`{extra}` is left over after `{parsed}`"));
        }
        Ok(parsed)
    }
}

/// A cursor over the spelling of a type.
struct TypeParser<'a> {
    rest: &'a str,
}

impl<'a> TypeParser<'a> {
    /// Takes one type that lies inside `depth` others: a name, and then any types in `<...>`.
    fn parse_type(&mut self, depth: usize) -> Result<Type, String> {
        if depth > MAX_NESTING {
            return Err(format!("it is over the nesting limit of {MAX_NESTING} levels"));
        }
        let name = self.take_name();
        let mut parts = Vec::new();
        if self.skip('<') {
            parts.push(self.parse_type(depth + 1)?);
            while self.skip(',') {
                parts.push(self.parse_type(depth + 1)?);
            }
            if !self.skip('>') {
                return Err(format!("`{}<` has no closing `>`", name.to_lowercase()));
            }
        }
        type_named(name, parts)
    }

    /// Takes all that comes before the next bracket or comma.
    fn take_name(&mut self) -> &'a str {
        let end = self.rest.find(['<', '>', ',']).unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        name.trim()
    }

    /// Skips `symbol` if that comes next, and says whether it did.
    fn skip(&mut self, symbol: char) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(symbol) else {
            return false;
        };
        self.rest = rest;
        true
    }
}

/// The type that has this name, and these types between its `<` and `>`.
fn type_named(written_name: &str, parts: Vec<Type>) -> Result<Type, String> {
    let name = written_name.to_lowercase();
    let scalar = match name.as_str() {
        "f64" => Type::F64,
        "i64" => Type::I64,
        "bool" => Type::Bool,
        "string" => Type::String,
        "json" => Type::Json,
        "list" => return Ok(Type::List(only_part(&name, parts)?)),
        "python" => Type::Python,
        "set" => {
            let item = only_part(&name, parts)?;
            check_key(&item)?;
            return Ok(Type::Set(item));
        }
        "map" => {
            let Ok(parts) = <[Type; 2]>::try_from(parts) else {
                return Err("`map` takes two types, as in `map<string, i64>`".to_owned());
            };
            check_key(&parts[0])?;
            return Ok(Type::Map(Box::new(parts)));
        }
        "option" => {
            let inner = only_part(&name, parts)?;
            if matches!(*inner, Type::Option(_)) {
                return Err("an option cannot be directly inside an option; use one".to_owned());
            }
            return Ok(Type::Option(inner));
        }
        "tuple" => {
            if parts.is_empty() {
                return Err("`tuple` takes its types, as in `tuple<f64, i64>`".to_owned());
            }
            return Ok(Type::Tuple(parts));
        }
        _ => {
            return Err(format!(
                "`{}` is not a type; use f64, i64, bool, string, json, list<T>, tuple<A, B>, option<T>, \
                 set<T>, map<K, V> or python",
                text::shorten(written_name, MAX_QUOTED)
            ));
        }
    };
    if !parts.is_empty() {
        return Err(format!("`{name}` takes no `<...>`"));
    }
    Ok(scalar)
}

fn check_key(ty: &Type) -> Result<(), String> {
    if ty.can_be_a_key() {
        return Ok(());
    }
    Err(format!("a set's item or a map's key cannot be `{ty}`; use `python` for the whole value"))
}

/// The one type that a list, a set or an option takes.
fn only_part(name: &str, mut parts: Vec<Type>) -> Result<Box<Type>, String> {
    if parts.len() != 1 {
        return Err(format!("`{name}` takes one type, as in `{name}<f64>`"));
    }
    Ok(Box::new(parts.remove(0)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::arbitrary::{any_type, seeded};

    #[test]
    fn letter_case_and_spacing_do_not_matter() {
        let ty: Type = " List < Tuple<F64,option< string > > > ".parse().unwrap();
        assert_eq!(ty.to_string(), "list<tuple<f64, option<string>>>");
        assert!(ty.contains(&Type::String));
        assert!(!ty.contains(&Type::Json));
    }

    #[test]
    fn each_mistake_has_its_own_message() {
        for (spelling, error) in [
            ("List<f64", "`list<` has no closing `>`"),
            ("list<f64>>", "`>` is left over after `list<f64>`"),
            ("list", "`list` takes one type, as in `list<f64>`"),
            ("option<f64, i64>", "`option` takes one type, as in `option<f64>`"),
            ("option<option<f64>>", "an option cannot be directly inside an option; use one"),
            ("tuple", "`tuple` takes its types, as in `tuple<f64, i64>`"),
            ("map<i64>", "`map` takes two types, as in `map<string, i64>`"),
            (
                "set<json>",
                "a set's item or a map's key cannot be `json`; use `python` for the whole value",
            ),
            ("F64<i64>", "`f64` takes no `<...>`"),
        ] {
            assert_eq!(spelling.parse::<Type>(), Err(error.to_owned()));
        }
        assert!("list<Float>".parse::<Type>().unwrap_err().starts_with("`Float` is not a type"));
    }

    #[test]
    fn the_c_abi_has_lists_for_sets_and_maps() {
        let ty: Type = "option<map<string, set<i64>>>".parse().unwrap();
        assert_eq!(ty.lowered().to_string(), "option<list<tuple<string, list<i64>>>>");
    }

    fn nested_lists(levels: usize) -> String {
        format!("{}f64{}", "list<".repeat(levels), ">".repeat(levels))
    }

    #[test]
    fn nesting_is_limited() {
        assert!(nested_lists(16).parse::<Type>().is_ok());
        let error = nested_lists(17).parse::<Type>().unwrap_err();
        assert_eq!(error, "it is over the nesting limit of 16 levels");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_type_is_read_back_from_its_spelling(ty in any_type()) {
            prop_assert_eq!(ty.to_string().parse(), Ok(ty));
        }
    }
}
