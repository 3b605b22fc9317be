//! Python's literals, read without running anything.

use super::syntax::{PythonNode, PythonTree};
use crate::text;
use crate::value::{MAX_DEPTH, Value, literal};

/// The value of a literal. Unlike a [`Value`], it keeps apart what Python code can tell apart.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `None`, a bool, a number or a string.
    Scalar(Value),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    /// Each key, which is a scalar, with its value.
    Dict(Vec<(Value, Literal)>),
}

impl Literal {
    /// The items, if this is a list or a tuple.
    pub fn items(&self) -> Option<&[Literal]> {
        match self {
            Literal::List(items) | Literal::Tuple(items) => Some(items),
            Literal::Scalar(_) | Literal::Dict(_) => None,
        }
    }

    /// The literal as a fixture holds it.
    ///
    /// A key that is no string is spelled as one, so a caller refuses a fixture that fails
    /// [`Literal::has_only_string_keys`].
    pub fn to_value(&self) -> Value {
        match self {
            Literal::Scalar(value) => value.clone(),
            Literal::List(items) | Literal::Tuple(items) => {
                Value::List(items.iter().map(Literal::to_value).collect())
            }
            Literal::Dict(entries) => Value::Map(
                entries.iter().map(|(key, item)| (key_text(key), item.to_value())).collect(),
            ),
        }
    }

    /// Whether every dict in the literal could be a JSON object.
    pub fn has_only_string_keys(&self) -> bool {
        match self {
            Literal::Scalar(_) => true,
            Literal::List(items) | Literal::Tuple(items) => {
                items.iter().all(Literal::has_only_string_keys)
            }
            Literal::Dict(entries) => entries
                .iter()
                .all(|(key, item)| matches!(key, Value::Str(_)) && item.has_only_string_keys()),
        }
    }
}

fn key_text(key: &Value) -> String {
    match key {
        Value::Str(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The literal that `text` starts with, if the text is valid Python and starts with one.
pub fn of_text(text: &str) -> Option<Literal> {
    let tree = PythonTree::parse_valid(text)?;
    read(tree.first_expression()?).ok()
}

/// Reads an expression as a literal. An error says which part of it is none.
pub fn read(node: PythonNode) -> Result<Literal, String> {
    read_nested(node, 0)
}

fn read_nested(node: PythonNode, depth: usize) -> Result<Literal, String> {
    if depth > MAX_DEPTH {
        return Err(format!("a value is over the nesting limit of {MAX_DEPTH} levels"));
    }
    match node.kind() {
        "list" => Ok(Literal::List(read_items(node, depth + 1)?)),
        "tuple" => Ok(Literal::Tuple(read_items(node, depth + 1)?)),
        "dictionary" => Ok(Literal::Dict(read_entries(node, depth + 1)?)),
        "parenthesized_expression" => {
            let inner = node.first_child().ok_or_else(|| not_a_literal(node))?;
            read_nested(inner, depth + 1)
        }
        _ => match read_scalar(node) {
            None => Err(not_a_literal(node)),
            Some(Value::Int(integer)) if integer < i64::MIN.into() || integer > u64::MAX.into() => {
                Err(format!("{} is over the 64-bit limit on integers", excerpt(node)))
            }
            Some(value) => Ok(Literal::Scalar(value)),
        },
    }
}

fn read_items(sequence: PythonNode, depth: usize) -> Result<Vec<Literal>, String> {
    sequence.children().into_iter().map(|item| read_nested(item, depth)).collect()
}

fn read_entries(dict: PythonNode, depth: usize) -> Result<Vec<(Value, Literal)>, String> {
    let mut entries = Vec::new();
    for pair in dict.children() {
        let key = pair.field("key").ok_or_else(|| not_a_literal(dict))?;
        let Literal::Scalar(key) = read_nested(key, depth)? else {
            return Err(not_a_literal(dict));
        };
        let value = pair.field("value").ok_or_else(|| not_a_literal(dict))?;
        entries.push((key, read_nested(value, depth)?));
    }
    Ok(entries)
}

fn not_a_literal(node: PythonNode) -> String {
    format!("`{}` is not a literal that JSON can hold", excerpt(node))
}

/// The node's text as a message quotes it.
fn excerpt(node: PythonNode) -> String {
    text::inert_line(&text::shorten(node.text(), 50))
}

/// Reads `None`, a bool, a number or a string. Every integer over 128 bits gives `i128::MAX`.
fn read_scalar(node: PythonNode) -> Option<Value> {
    match literal::parse(node.text()).ok()? {
        Value::BigInt(_) => Some(Value::Int(i128::MAX)),
        scalar @ (Value::Null
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Float(_)
        | Value::Str(_)) => Some(scalar),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn as_json(python: &str) -> Option<String> {
        Some(of_text(python)?.to_value().to_string())
    }

    #[test]
    fn numbers_are_read_in_every_spelling() {
        assert_eq!(as_json("[1_000, 0XfF, 0o17, -0b11, +4]").unwrap(), "[1000, 255, 15, -3, 4]");
        assert_eq!(as_json("[1., .5, -1_0E-1]").unwrap(), "[1.0, 0.5, -1.0]");
        assert_eq!(as_json("[-math.inf, float(' nan ')]").unwrap(), r#"["-Infinity", "NaN"]"#);
    }

    #[test]
    fn strings_are_read_with_their_escapes() {
        for (python, text) in [
            (r#"'a' "b" '''c'''"#, "abc"),
            (r"'\x41\u00e9\U0001F600\101\08'", "Aé😀A\x008"),
            (r"'\a\b\t\n\v\f\r\\\'\d'", "\x07\x08\t\n\x0b\x0c\r\\'\\d"),
            ("'a\\\nb'", "ab"),
            (r"r'\n'", "\\n"),
        ] {
            assert_eq!(of_text(python), Some(Literal::Scalar(Value::Str(text.into()))), "{python}");
        }
    }

    #[test]
    fn a_tuple_is_not_a_list_and_brackets_alone_make_no_tuple() {
        let none = Literal::Scalar(Value::Null);
        assert_eq!(of_text("(None,)"), Some(Literal::Tuple(vec![none.clone()])));
        assert_eq!(of_text("[None]"), Some(Literal::List(vec![none.clone()])));
        assert_eq!(of_text("(None)"), Some(none));
    }

    #[test]
    fn a_key_that_is_no_string_is_noticed_at_any_depth() {
        assert!(of_text("[{'a': {'b': True}}]").unwrap().has_only_string_keys());
        assert!(!of_text("[{'a': {1: True}}]").unwrap().has_only_string_keys());
    }

    #[test]
    fn what_json_cannot_hold_is_no_literal() {
        let too_deep = format!("{}{}", "[".repeat(102), "]".repeat(102));
        for python in [
            "",
            "x",
            "1 + 1",
            "1j",
            "~1",
            "{1}",
            "{(1,): 2}",
            "{**a}",
            "b'a'",
            "f'a'",
            r"'\ud800'",
            r"'\N{DASH}'",
            "18446744073709551616",
            "-9223372036854775809",
            &too_deep,
        ] {
            assert_eq!(of_text(python), None, "{python}");
        }
    }

    #[test]
    fn numbers_and_strings_written_as_json_read_back_as_python() {
        let mut random = Random::new(1, "literal");
        let letters = ['a', '"', '\'', '\\', '\n', '\x08', '\x1b', '#', 'é', '😀'];
        for _ in 0..100 {
            let value = Value::List(vec![
                Value::Int(random.between(i64::MIN.into(), i64::MAX.into())),
                Value::Float((random.unit() - 0.5) * 10f64.powi(random.between(-40, 40) as i32)),
                Value::Str((0..random.below(6)).map(|_| *random.pick(&letters)).collect()),
            ]);
            assert_eq!(of_text(&value.to_string()).unwrap().to_value(), value);
        }
    }
}
