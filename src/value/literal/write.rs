//! Writing a value as a Python literal.

use std::fmt::{self, Display, Formatter, Write};

use crate::value::Value;

/// The most bits in an integer that is written in decimal. Python itself reads only 4,300 digits, and
/// hexadecimal is quick at any size.
const MAX_DECIMAL_BITS: u64 = 14_000;

/// Shows a value much as Python's `repr` does.
pub struct Literal<'a>(pub &'a Value);

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_value(f, self.0, false)
    }
}

/// Writes a value. Inside a set's item or a dict's key, `is_key` is true and a set is frozen.
fn write_value(f: &mut Formatter<'_>, value: &Value, is_key: bool) -> fmt::Result {
    match value {
        Value::Null => f.write_str("None"),
        Value::Bool(true) => f.write_str("True"),
        Value::Bool(false) => f.write_str("False"),
        Value::Int(n) => write!(f, "{n}"),
        Value::BigInt(n) if n.bits() > MAX_DECIMAL_BITS => write!(f, "{:#x}", **n),
        Value::BigInt(n) => write!(f, "{n}"),
        Value::Float(x) => f.write_str(&float_text(*x)),
        Value::Complex(real, imaginary) => write_complex(f, *real, *imaginary),
        Value::Str(text) => write_string(f, text),
        Value::Bytes(bytes) => write!(f, "b'{}'", bytes.escape_ascii()),
        Value::List(items) => write_items(f, "[", items, "]", is_key),
        Value::Tuple(items) if items.len() == 1 => write_items(f, "(", items, ",)", is_key),
        Value::Tuple(items) => write_items(f, "(", items, ")", is_key),
        Value::Set(items) if items.is_empty() && is_key => f.write_str("frozenset()"),
        Value::Set(items) if items.is_empty() => f.write_str("set()"),
        Value::Set(items) if is_key => write_items(f, "frozenset({", items, "})", true),
        Value::Set(items) => write_items(f, "{", items, "}", true),
        Value::Dict(entries) => write_entries(f, entries),
        Value::Map(_) => write_entries(f, &value.clone().into_entries().unwrap_or_default()),
        Value::Python(inner) => write_value(f, inner, is_key),
        Value::Unfit(description) => f.write_str(description),
    }
}

fn float_text(x: f64) -> String {
    format!("{x:?}").to_lowercase()
}

fn write_complex(f: &mut Formatter<'_>, real: f64, imaginary: f64) -> fmt::Result {
    let (real_text, imaginary_text) = (float_text(real), float_text(imaginary));
    let imaginary_text = imaginary_text.trim_end_matches(".0");
    if real == 0.0 {
        return write!(f, "{imaginary_text}j");
    }
    let sign = if imaginary_text.starts_with('-') { "" } else { "+" };
    write!(f, "({}{sign}{imaginary_text}j)", real_text.trim_end_matches(".0"))
}

fn write_string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('\'')?;
    for character in text.chars() {
        match character {
            '\\' | '\'' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ if character.is_control() => write!(f, "\\x{:02x}", u32::from(character))?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('\'')
}

fn write_items(
    f: &mut Formatter<'_>,
    open: &str,
    items: &[Value],
    close: &str,
    are_keys: bool,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        write_value(f, item, are_keys)?;
    }
    f.write_str(close)
}

fn write_entries(f: &mut Formatter<'_>, entries: &[(Value, Value)]) -> fmt::Result {
    f.write_char('{')?;
    for (index, (key, value)) in entries.iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        write_value(f, key, true)?;
        f.write_str(": ")?;
        write_value(f, value, false)?;
    }
    f.write_char('}')
}
