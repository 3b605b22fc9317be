//! The comparison rule: when a result counts as the one that a fixture expects.
//!
//! Verdicts, near misses, fingerprints, the values that are shown and the margins of generated
//! fixtures all ask [`Rule::of`] for their case's rule. So a new rule is a new variant here, and the
//! compiler then points at each method that must answer for it.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::suite::Case;
use crate::value::{Returns, Value, whole};
use crate::{digest, text};

/// How many differences of one result are put into words.
const MOST_DIFFERENCES: usize = 16;
/// The most characters in each part of a [`Difference`].
const DIFFERENCE_WIDTH: usize = 120;

/// How a result is compared with the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Every float is rounded to six decimal places, and the values are then compared exactly.
    #[default]
    SixPlaces,
}

/// How close a result is to the expected one. The variants go from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Equal,
    /// The result is wrong, but only in numbers that the rule all but accepts.
    NearMiss,
    Different,
}

/// One place where a result is not what was expected, in words.
pub struct Difference {
    /// Such as `peak` or `value[2][0]`.
    pub place: String,
    pub actual: String,
    pub expected: String,
}

/// A [`Difference`] that is not yet in words. Most are only counted, so wording them would be waste.
struct Mismatch<'a> {
    place: &'a dyn Display,
    actual: &'a dyn Display,
    expected: &'a dyn Display,
    likeness: Likeness,
}

impl Rule {
    /// The rule by which the results of this case are compared.
    pub fn of(_case: &Case) -> Rule {
        Rule::SixPlaces
    }

    /// Whether this is the rule of a case that names none.
    pub fn is_default(&self) -> bool {
        *self == Rule::default()
    }

    /// A float as it is compared and shown.
    pub fn round(self, x: f64) -> f64 {
        match self {
            Rule::SixPlaces => round_to_six_places(x),
        }
    }

    /// How far a float of a correct result can move before the rule calls it another value.
    pub fn margin(self, x: f64) -> f64 {
        match self {
            Rule::SixPlaces => 0.5e-6 - (x - self.round(x)).abs(),
        }
    }

    /// The distance between two neighbouring rounded floats, with room for their own rounding errors.
    pub fn rounding_step(self) -> f64 {
        match self {
            Rule::SixPlaces => 1.1e-6,
        }
    }

    /// Whether two rounded numbers that are this far apart are a near miss.
    fn is_near_miss(self, gap: f64) -> bool {
        match self {
            Rule::SixPlaces => (0.5e-6..1.5e-6).contains(&gap),
        }
    }

    /// The sentence that tells a submitter of a near miss. It has no full stop.
    pub fn near_miss_sentence(self) -> &'static str {
        match self {
            Rule::SixPlaces => "A near miss: no value is off by more than one in the sixth decimal",
        }
    }

    /// A value as it is compared and shown: with each of its floats rounded.
    pub fn rounded(self, value: Value) -> Value {
        match value {
            Value::Float(x) => Value::Float(self.round(x)),
            Value::List(items) => {
                Value::List(items.into_iter().map(|item| self.rounded(item)).collect())
            }
            Value::Map(entries) => {
                let entries = entries.into_iter().map(|(key, value)| (key, self.rounded(value)));
                Value::Map(entries.collect())
            }
            other => other,
        }
    }

    /// How close a result is to the expected one. Both must be [`rounded`](Rule::rounded) already.
    pub fn compare(self, actual: &Value, expected: &Value) -> Likeness {
        let mut worst = Likeness::Equal;
        self.walk(&"", actual, expected, &mut |mismatch| worst = worst.max(mismatch.likeness));
        worst
    }

    /// The first few places where two rounded results differ.
    pub fn differences(
        self,
        returns: &Returns,
        actual: &Value,
        expected: &Value,
    ) -> Vec<Difference> {
        let mut found = Vec::new();
        match (returns, actual) {
            (Returns::Named(fields), Value::List(items)) if items.len() == fields.len() => {
                for ((field, actual), expected) in fields.iter().zip(items).zip(expected.items()) {
                    self.add_differences(&field.name, actual, expected, &mut found);
                }
            }
            (Returns::Named(_), _) => {
                self.add_differences("the result", actual, expected, &mut found);
            }
            (Returns::Single(_), _) => self.add_differences("value", actual, expected, &mut found),
        }
        found
    }

    fn add_differences(
        self,
        name: &str,
        actual: &Value,
        expected: &Value,
        found: &mut Vec<Difference>,
    ) {
        self.walk(&name, actual, expected, &mut |mismatch| {
            if found.len() < MOST_DIFFERENCES {
                found.push(mismatch.in_words());
            }
        });
    }

    /// A hash of a rounded result, which fingerprints are made of.
    ///
    /// Results that compare equal have the same hash, and so have all NaNs.
    pub fn digest(self, result: &Value) -> u64 {
        let mut spelling = Vec::with_capacity(64);
        match self {
            Rule::SixPlaces => spell_canonically(result, &mut spelling),
        }
        digest::short(&spelling)
    }

    /// Goes through two rounded values side by side, and reports each place where they differ.
    fn walk(
        self,
        place: &dyn Display,
        actual: &Value,
        expected: &Value,
        report: &mut dyn FnMut(Mismatch),
    ) {
        match (actual, expected) {
            (Value::List(actual), Value::List(expected)) if actual.len() != expected.len() => {
                report(Mismatch {
                    place,
                    actual: &format_args!("a list of {}", actual.len()),
                    expected: &format_args!("a list of {}", expected.len()),
                    likeness: Likeness::Different,
                });
            }
            (Value::List(actual), Value::List(expected)) => {
                for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                    self.walk(&format_args!("{place}[{index}]"), actual, expected, report);
                }
            }
            (Value::Map(actual_entries), Value::Map(expected_entries)) => {
                let actual_entries = sorted_by_key(actual_entries);
                let expected_entries = sorted_by_key(expected_entries);
                let actual_keys = actual_entries.iter().map(|(key, _)| key);
                if !actual_keys.eq(expected_entries.iter().map(|(key, _)| key)) {
                    report(Mismatch { place, actual, expected, likeness: Likeness::Different });
                    return;
                }
                for ((key, actual), (_, expected)) in actual_entries.iter().zip(expected_entries) {
                    self.walk(&format_args!("{place}[{key:?}]"), actual, expected, report);
                }
            }
            _ => {
                let likeness = self.compare_scalars(actual, expected);
                if likeness != Likeness::Equal {
                    report(Mismatch { place, actual, expected, likeness });
                }
            }
        }
    }

    /// Compares two rounded values that are not both lists or both maps.
    fn compare_scalars(self, actual: &Value, expected: &Value) -> Likeness {
        let is_equal = match (actual, expected) {
            (Value::Int(n), Value::Float(x)) | (Value::Float(x), Value::Int(n)) => {
                whole(*x) == Some(*n)
            }
            (Value::Unfit(_), _) => false,
            _ => actual == expected,
        };
        if is_equal {
            return Likeness::Equal;
        }
        match (actual.as_f64(), expected.as_f64()) {
            (Some(a), Some(b)) if self.is_near_miss((a - b).abs()) => Likeness::NearMiss,
            _ => Likeness::Different,
        }
    }
}

impl Mismatch<'_> {
    fn in_words(&self) -> Difference {
        Difference {
            place: briefly(self.place),
            actual: briefly(self.actual),
            expected: briefly(self.expected),
        }
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}, expected {}", self.place, self.actual, self.expected)
    }
}

fn briefly(words: &dyn Display) -> String {
    text::shorten(&words.to_string(), DIFFERENCE_WIDTH).into_owned()
}

/// CPython's `round(x, 6)`.
///
/// Both print the exact binary value to six places, ties to even, and read that back. Scaling by a
/// million instead is wrong on a third of the values beside a tie.
fn round_to_six_places(x: f64) -> f64 {
    // Below 1e12, scaling is off by under 1e-4. So well away from a tie it finds the same digits,
    // and far sooner. Dividing two exact integers then gives the float nearest to those digits.
    let scaled = x * 1e6;
    let nearest = scaled.round();
    if scaled.abs() < 1e12 && (scaled - nearest).abs() < 0.499 {
        return nearest / 1e6;
    }
    format!("{x:.6}").parse().unwrap_or(x)
}

fn sorted_by_key(entries: &[(String, Value)]) -> Vec<&(String, Value)> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|(key, _)| key);
    sorted
}

/// Appends bytes that are the same for values that compare equal, and for all NaNs.
///
/// Stored fingerprints are hashes of these bytes, so the spelling must never change.
fn spell_canonically(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Float(x) if x.is_nan() => out.push(b'N'),
        Value::Float(x) => match whole(*x) {
            Some(n) => spell_canonically(&Value::Int(n), out),
            None => {
                out.push(b'd');
                out.extend(x.to_le_bytes());
            }
        },
        Value::List(items) => {
            out.push(b'[');
            for item in items {
                spell_canonically(item, out);
            }
            out.push(b']');
        }
        Value::Map(entries) => {
            out.push(b'{');
            for (key, value) in sorted_by_key(entries) {
                out.extend(format!("{key:?}").bytes());
                spell_canonically(value, out);
            }
            out.push(b'}');
        }
        Value::Unfit(_) => out.push(b'?'),
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Str(_) => {
            out.extend(format!("{value},").bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness::{Different, Equal, NearMiss};
    use super::*;
    use crate::judge::test_case::json;
    use crate::random::Random;
    use crate::value::{Field, Type};

    const RULE: Rule = Rule::SixPlaces;

    fn compare(actual: Value, expected: Value) -> Likeness {
        RULE.compare(&RULE.rounded(actual), &RULE.rounded(expected))
    }

    fn differences(returns: &Returns, actual: &str, expected: &str) -> Vec<String> {
        let found = RULE.differences(returns, &json(actual), &json(expected));
        found.iter().map(ToString::to_string).collect()
    }

    fn float_of_bits(bits: &str) -> f64 {
        f64::from_bits(bits.parse().unwrap())
    }

    #[test]
    fn rounding_agrees_with_cpython_at_and_beside_ties() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/ties.py");
        let output = std::process::Command::new("python3").arg(script).output().unwrap();
        let mut checked = 0;
        let mut scaling_is_wrong = 0;
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let (x, cpython) = line.split_once(' ').unwrap();
            let x = float_of_bits(x);
            let cpython = float_of_bits(cpython);
            assert_eq!(RULE.round(x).to_bits(), cpython.to_bits(), "round({x:e})");
            scaling_is_wrong += usize::from((x * 1e6).round() / 1e6 != cpython);
            checked += 1;
        }
        assert!(checked > 100_000 && scaling_is_wrong > 10_000, "{checked} {scaling_is_wrong}");
    }

    #[test]
    fn rounding_agrees_with_printing_at_every_size() {
        let mut random = Random::new(0, "rounding");
        for _ in 0..5000 {
            let x = (random.unit() - 0.5) * 10_f64.powi(random.between(-8, 18) as i32);
            let printed: f64 = format!("{x:.6}").parse().unwrap();
            assert_eq!(RULE.round(x).to_bits(), printed.to_bits(), "round({x:e})");
        }
    }

    #[test]
    fn values_are_compared_by_value() {
        for (actual, expected, likeness) in [
            ("-0.0", "0.0", Equal),
            ("[2, -4e-7]", "[2.0, 0]", Equal),
            (r#"{"a": 1, "b": 0.1234564}"#, r#"{"b": 0.123456, "a": 1}"#, Equal),
            ("9007199254740993", "9007199254740992.0", Different),
            ("true", "1", Different),
            (r#""a""#, r#""b""#, Different),
            ("[1]", "[1, 1]", Different),
            ("[1]", "1", Different),
            (r#"{"a": 1, "a": 1}"#, r#"{"a": 1, "b": 1}"#, Different),
            (r#"{"a": 1}"#, r#"{"a": 2}"#, Different),
            ("1.500001", "1.5", NearMiss),
            ("0.999999", "1", NearMiss),
            ("1.500002", "1.5", Different),
            ("[1.500001, 2.0]", "[1.5, 2.0]", NearMiss),
            ("[3.0, 1.500001]", "[2.0, 1.5]", Different),
        ] {
            assert_eq!(compare(json(actual), json(expected)), likeness, "{actual} {expected}");
        }
    }

    #[test]
    fn infinity_equals_itself_but_nan_and_what_is_no_value_do_not() {
        for (value, likeness) in [
            (Value::Float(f64::INFINITY), Equal),
            (Value::Float(f64::NAN), Different),
            (Value::Unfit("an object".to_owned()), Different),
        ] {
            assert_eq!(compare(value.clone(), value), likeness);
        }
    }

    #[test]
    fn the_margin_is_the_distance_to_the_nearest_tie() {
        assert_eq!(RULE.margin(2.0), 0.5e-6);
        assert!((RULE.margin(2.0000004) - 0.1e-6).abs() < 1e-15);
        assert!((RULE.margin(-1.9999997) - 0.2e-6).abs() < 1e-15);
        assert_eq!(RULE.rounding_step(), 1.1e-6);
    }

    #[test]
    fn a_difference_names_its_place() {
        let single = Returns::Single(Type::Json);
        assert_eq!(
            differences(&single, r#"[[1, 2], {"k": 3}, []]"#, r#"[[1, 5], {"k": 4}, [0]]"#),
            [
                "value[0][1] is 2, expected 5",
                "value[1][\"k\"] is 3, expected 4",
                "value[2] is a list of 0, expected a list of 1"
            ]
        );
        let fields = ["low", "high"].map(|name| Field { name: name.into(), ty: Type::I64 });
        let named = Returns::Named(fields.to_vec());
        assert_eq!(differences(&named, "[1, 2]", "[1, 3]"), ["high is 2, expected 3"]);
        assert_eq!(
            differences(&named, "[1]", "[1, 3]"),
            ["the result is a list of 1, expected a list of 2"]
        );
    }

    #[test]
    fn differences_are_few_and_short() {
        let single = Returns::Single(Type::Json);
        let many = differences(&single, &format!("{:?}", [0; 20]), &format!("{:?}", [1; 20]));
        assert_eq!(many.len(), 16);
        let long = differences(&single, &format!("{:?}", "x".repeat(500)), "1");
        assert_eq!(long, [format!("value is \"{}…, expected 1", "x".repeat(118))]);
    }

    #[test]
    fn a_digest_is_of_the_spelling_that_format_1_has() {
        let value = Value::List(vec![
            json(r#"{"b": 2.0, "a": [null, true, "s"]}"#),
            Value::Float(-f64::NAN),
            Value::Unfit("an object".to_owned()),
            Value::Float(0.5),
        ]);
        let spelling = b"[{\"a\"[null,true,\"s\",]\"b\"2,}N?d\0\0\0\0\0\0\xe0\x3f]";
        assert_eq!(RULE.digest(&value), digest::short(spelling));
    }
}
