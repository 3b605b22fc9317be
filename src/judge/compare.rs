//! The comparison: round to six places, then compare exactly, by value.

use std::fmt::{self, Display};

use crate::text;
use crate::value::{Returns, Value, whole};

/// CPython's `round(x, 6)`. Both print the exact binary value to six places, ties to even, and read
/// that back. Scaling by a million instead is wrong on a third of the values beside a tie.
pub fn round(x: f64) -> f64 {
    // Scaling is off by under 1e-4 here, so well away from a tie it finds the same digits, and far
    // sooner. Dividing two exact integers then gives the float nearest to those digits.
    let (scaled, nearest) = (x * 1e6, (x * 1e6).round());
    if scaled.abs() < 1e12 && (scaled - nearest).abs() < 0.499 {
        return nearest / 1e6;
    }
    format!("{x:.6}").parse().unwrap_or(x)
}

pub fn rounded(value: Value) -> Value {
    match value {
        Value::Float(x) => Value::Float(round(x)),
        Value::List(items) => Value::List(items.into_iter().map(rounded).collect()),
        Value::Map(entries) => {
            Value::Map(entries.into_iter().map(|(k, v)| (k, rounded(v))).collect())
        }
        other => other,
    }
}

/// One place where a result is not what was expected.
pub struct Difference {
    /// Such as `peak` or `value[2][0]`.
    pub place: String,
    pub actual: String,
    pub expected: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}, expected {}", self.place, self.actual, self.expected)
    }
}

/// How a rounded result stands to the rounded one that is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Equal,
    /// They differ only in numbers that are one apart in the sixth decimal.
    NearMiss,
    Different,
}

pub fn likeness(actual: &Value, expected: &Value) -> Likeness {
    let mut worst = Likeness::Equal;
    walk(&"", actual, expected, &mut |_, _, _, likeness| worst = worst.max(likeness));
    worst
}

/// The first few places where two rounded results differ.
pub fn differences(returns: &Returns, actual: &Value, expected: &Value) -> Vec<Difference> {
    const MOST: usize = 16;
    let mut found = Vec::new();
    let brief = |words: &dyn Display| text::shorten(&words.to_string(), 120).into_owned();
    let differ: &mut Differ = &mut |place, actual, expected, _| {
        if found.len() < MOST {
            let [place, actual, expected] = [place, actual, expected].map(brief);
            found.push(Difference { place, actual, expected });
        }
    };
    match (returns, actual) {
        (Returns::Named(fields), Value::List(items)) if items.len() == fields.len() => {
            for ((field, actual), expected) in fields.iter().zip(items).zip(expected.items()) {
                walk(&field.name, actual, expected, differ);
            }
        }
        (Returns::Named(_), _) => walk(&"the result", actual, expected, differ),
        (Returns::Single(_), _) => walk(&"value", actual, expected, differ),
    }
    found
}

/// Is told of a place, what is there and what was expected. Few of those are ever put into words.
type Differ<'a> = dyn FnMut(&dyn Display, &dyn Display, &dyn Display, Likeness) + 'a;

fn walk(place: &dyn Display, actual: &Value, expected: &Value, differ: &mut Differ) {
    match (actual, expected) {
        (Value::List(a), Value::List(e)) if a.len() != e.len() => differ(
            place,
            &format_args!("a list of {}", a.len()),
            &format_args!("a list of {}", e.len()),
            Likeness::Different,
        ),
        (Value::List(a), Value::List(e)) => {
            for (i, (a, e)) in a.iter().zip(e).enumerate() {
                walk(&format_args!("{place}[{i}]"), a, e, differ);
            }
        }
        (Value::Map(a), Value::Map(e)) => {
            let (a, e) = (by_key(a), by_key(e));
            if !a.iter().map(|entry| &entry.0).eq(e.iter().map(|entry| &entry.0)) {
                return differ(place, actual, expected, Likeness::Different);
            }
            for ((key, a), (_, e)) in a.into_iter().zip(e) {
                walk(&format_args!("{place}[{key:?}]"), a, e, differ);
            }
        }
        (Value::Int(n), Value::Float(x)) | (Value::Float(x), Value::Int(n))
            if whole(*x) == Some(*n) => {}
        _ if actual == expected && !matches!(actual, Value::Unfit(_)) => {}
        _ => {
            let gap = actual.as_f64().zip(expected.as_f64()).map(|(a, e)| (a - e).abs());
            let near = gap.is_some_and(|gap| (0.5e-6..1.5e-6).contains(&gap));
            differ(
                place,
                actual,
                expected,
                if near { Likeness::NearMiss } else { Likeness::Different },
            );
        }
    }
}

fn by_key(entries: &[(String, Value)]) -> Vec<&(String, Value)> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|entry| &entry.0);
    sorted
}

/// Spells a rounded value so that values which compare equal, and all NaNs, are spelled alike.
pub fn canonical(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Float(x) if x.is_nan() => out.push(b'N'),
        Value::Float(x) => match whole(*x) {
            Some(n) => canonical(&Value::Int(n), out),
            None => out.extend([b'd'].into_iter().chain(x.to_le_bytes())),
        },
        Value::List(items) => {
            out.push(b'[');
            items.iter().for_each(|item| canonical(item, out));
            out.push(b']');
        }
        Value::Map(entries) => {
            out.push(b'{');
            for (key, value) in by_key(entries) {
                out.extend(format!("{key:?}").bytes());
                canonical(value, out);
            }
            out.push(b'}');
        }
        Value::Unfit(_) => out.push(b'?'),
        plain => out.extend(format!("{plain},").bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn equal(actual: Value, expected: Value) -> bool {
        likeness(&rounded(actual), &rounded(expected)) == Likeness::Equal
    }

    fn json(text: &str) -> Value {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn rounding_agrees_with_cpython_at_and_beside_ties() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/ties.py");
        let output = std::process::Command::new("python3").arg(script).output().unwrap();
        let float = |bits: &str| f64::from_bits(bits.parse().unwrap());
        let (mut checked, mut scaling_is_wrong) = (0, 0);
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let (x, cpython) = line.split_once(' ').map(|(x, r)| (float(x), float(r))).unwrap();
            assert_eq!(round(x).to_bits(), cpython.to_bits(), "round({x:e})");
            scaling_is_wrong += usize::from((x * 1e6).round() / 1e6 != cpython);
            checked += 1;
        }
        assert!(checked > 100_000 && scaling_is_wrong > 10_000, "{checked} {scaling_is_wrong}");
    }

    #[test]
    fn values_are_compared_by_value() {
        assert!(equal(json("-0.0"), json("0.0")));
        assert!(equal(json("[2, -4e-7]"), json("[2.0, 0]")));
        assert!(equal(json(r#"{"a": 1, "b": 0.1234564}"#), json(r#"{"b": 0.123456, "a": 1}"#)));
        assert!(equal(Value::Float(f64::INFINITY), Value::Float(f64::INFINITY)));
        assert!(!equal(Value::Float(f64::NAN), Value::Float(f64::NAN)));
        assert!(!equal(json("9007199254740993"), json("9007199254740992.0")));
        assert!(!equal(json("true"), json("1")));
        assert!(!equal(json("[1]"), json("[1, 1]")));
        assert!(!equal(json(r#"{"a": 1, "a": 1}"#), json(r#"{"a": 1, "b": 1}"#)));
    }
}
