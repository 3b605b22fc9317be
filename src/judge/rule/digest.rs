//! The hash of a result. Stored fingerprints are made of these, so the hash must never change.

use crate::digest;
use crate::value::{Equality, Value, sorted_by_key, whole};

/// A hash that is the same for sorted values that are equal, and for all NaNs.
pub fn of(value: &Value) -> u64 {
    let mut spelling = Vec::with_capacity(64);
    spell(value, Equality::Plain, &mut spelling);
    digest::short(&spelling)
}

/// Appends the bytes that are hashed.
fn spell(value: &Value, equality: Equality, out: &mut Vec<u8>) {
    if let Some(number) = equality.plain_number(value) {
        return spell(&number, equality, out);
    }
    match value {
        Value::Float(x) if x.is_nan() => out.push(b'N'),
        Value::Float(x) => match whole(*x) {
            Some(n) => spell(&Value::Int(n), equality, out),
            None => {
                out.push(b'd');
                out.extend(x.to_le_bytes());
            }
        },
        Value::List(_) => spell_children(b'[', value, equality, out),
        Value::Tuple(_) => spell_children(b'(', value, equality, out),
        Value::Set(_) => spell_children(b'S', value, equality, out),
        Value::Dict(_) => spell_children(b'D', value, equality, out),
        Value::Python(inner) => spell(inner, Equality::Python, out),
        Value::Map(entries) => {
            out.push(b'{');
            for (key, value) in sorted_by_key(entries) {
                out.extend(format!("{key:?}").bytes());
                spell(value, equality, out);
            }
            out.push(b'}');
        }
        Value::Unfit(_) => out.push(b'?'),
        Value::Null
        | Value::Bool(_)
        | Value::Int(_)
        | Value::Str(_)
        | Value::Bytes(_)
        | Value::Complex(..)
        | Value::BigInt(_) => {
            out.extend(format!("{value},").bytes());
        }
    }
}

fn spell_children(opening: u8, container: &Value, equality: Equality, out: &mut Vec<u8>) {
    out.push(opening);
    for child in container.children() {
        spell(child, equality, out);
    }
    out.push(b']');
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::json;

    #[test]
    fn a_digest_is_of_the_spelling_that_format_1_has() {
        let value = Value::List(vec![
            json(r#"{"b": 2.0, "a": [null, true, "s"]}"#),
            Value::Float(-f64::NAN),
            Value::Unfit("an object".to_owned()),
            Value::Float(0.5),
        ]);
        let spelling = b"[{\"a\"[null,true,\"s\",]\"b\"2,}N?d\0\0\0\0\0\0\xe0\x3f]";
        assert_eq!(of(&value), digest::short(spelling));
    }
}
