//! Going through a result and the expected one side by side, to find where they differ.

use std::fmt::{self, Display};

use super::likeness::Likeness;
use super::pairing;
use crate::suite::Precision;
use crate::text;
use crate::value::literal::Literal;
use crate::value::{Equality, Type, Value, sorted_by_key};

/// The most characters in each part of a [`Difference`].
const DIFFERENCE_WIDTH: usize = 120;

/// One place where a result is not what was expected, in words.
pub struct Difference {
    /// Such as `peak` or `value[2][0]`.
    pub place: String,
    pub actual: String,
    pub expected: String,
}

/// A [`Difference`] that is not yet in words. Most are only counted, so wording them would be waste.
pub struct Mismatch<'a> {
    place: &'a dyn Display,
    actual: &'a dyn Display,
    expected: &'a dyn Display,
    likeness: Likeness,
}

/// What a walk does with each mismatch that it finds.
type Report<'a> = &'a mut dyn FnMut(Mismatch);

/// How the two values that a walk has come to are compared. They must be rounded and in order.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub precision: Precision,
    pub equality: Equality,
    /// The type of the values, while the next list inside them may be in any order.
    pub any_order_in: Option<&'a Type>,
}

impl Walk<'_> {
    /// The likeness of the part that differs most.
    pub fn likeness(self, actual: &Value, expected: &Value) -> Likeness {
        let mut worst = Likeness::Equal;
        self.compare(&"", actual, expected, &mut |mismatch| worst = worst.max(mismatch.likeness));
        worst
    }

    /// Reports each place, at or inside `place`, where the values differ.
    pub fn compare(self, place: &dyn Display, actual: &Value, expected: &Value, report: Report) {
        let likeness = match (actual, expected) {
            (Value::List(_), Value::List(_)) | (Value::Tuple(_), Value::Tuple(_)) => {
                return self.compare_lists(place, actual, expected, report);
            }
            (Value::Python(actual), Value::Python(expected)) => {
                let inside = Walk { equality: Equality::Python, ..self };
                return inside.compare(place, actual, expected, report);
            }
            (Value::Set(actual), Value::Set(expected)) => {
                self.likeness_in_any_order(actual, expected)
            }
            (Value::Map(actual), Value::Map(expected)) => {
                let (actual, expected) = (sorted_by_key(actual), sorted_by_key(expected));
                if actual.iter().map(|(key, _)| key).eq(expected.iter().map(|(key, _)| key)) {
                    for ((key, actual), (_, expected)) in actual.iter().zip(expected) {
                        self.ordered().compare(
                            &format_args!("{place}[{key:?}]"),
                            actual,
                            expected,
                            report,
                        );
                    }
                    return;
                }
                Likeness::Different
            }
            (Value::Dict(actual), Value::Dict(expected))
                if self.have_the_same_keys(actual, expected) =>
            {
                for ((key, actual), (_, expected)) in actual.iter().zip(expected) {
                    let key = Literal(key);
                    self.ordered().compare(
                        &format_args!("{place}[{key}]"),
                        actual,
                        expected,
                        report,
                    );
                }
                return;
            }
            _ => self.likeness_of_scalars(actual, expected),
        };
        if likeness != Likeness::Equal {
            self.report_whole(place, actual, expected, likeness, report);
        }
    }

    /// This walk, for values in which the order of every list counts.
    fn ordered(self) -> Walk<'static> {
        Walk { precision: self.precision, equality: self.equality, any_order_in: None }
    }

    /// Compares two lists, or two tuples.
    fn compare_lists(self, place: &dyn Display, actual: &Value, expected: &Value, report: Report) {
        let (actual_items, expected_items) = (actual.items(), expected.items());
        if actual_items.len() != expected_items.len() {
            let noun = if matches!(actual, Value::Tuple(_)) { "tuple" } else { "list" };
            return report(Mismatch {
                place,
                actual: &format_args!("a {noun} of {}", actual_items.len()),
                expected: &format_args!("a {noun} of {}", expected_items.len()),
                likeness: Likeness::Different,
            });
        }
        let ty = match self.any_order_in {
            Some(Type::Option(inner)) => Some(&**inner),
            other => other,
        };
        if ty.is_some_and(|ty| !matches!(ty, Type::Tuple(_))) {
            let likeness = self.likeness_in_any_order(actual_items, expected_items);
            if likeness != Likeness::Equal {
                let place = format_args!("{place}, once sorted,");
                self.report_whole(&place, actual, expected, likeness, report);
            }
            return;
        }
        for (index, (actual, expected)) in actual_items.iter().zip(expected_items).enumerate() {
            let inside = Walk { any_order_in: ty.and_then(|ty| ty.parts().get(index)), ..self };
            inside.compare(&format_args!("{place}[{index}]"), actual, expected, report);
        }
    }

    /// Compares the items of two sets, or of two lists whose order does not count. Both are sorted.
    fn likeness_in_any_order(self, actual: &[Value], expected: &[Value]) -> Likeness {
        if actual.len() != expected.len() {
            return Likeness::Different;
        }
        let inside = self.ordered();
        let mut worst = Likeness::Equal;
        for (actual, expected) in actual.iter().zip(expected) {
            worst = worst.max(inside.likeness(actual, expected));
        }
        // Under a tolerance, items that count as equal may have been sorted into different places.
        if worst != Likeness::Equal
            && matches!(self.precision, Precision::Tolerance { .. })
            && pairing::exists(actual.len(), |a, e| {
                inside.likeness(&actual[a], &expected[e]) == Likeness::Equal
            })
        {
            return Likeness::Equal;
        }
        worst
    }

    fn have_the_same_keys(self, actual: &[(Value, Value)], expected: &[(Value, Value)]) -> bool {
        let mut pairs = actual.iter().zip(expected);
        actual.len() == expected.len()
            && pairs.all(|((a, _), (e, _))| self.ordered().likeness(a, e) == Likeness::Equal)
    }

    /// Compares two values that are not containers of one kind. Integers are always compared exactly.
    fn likeness_of_scalars(self, actual: &Value, expected: &Value) -> Likeness {
        let (Some(a), Some(e)) = (self.as_complex(actual), self.as_complex(expected)) else {
            let is_equal =
                !matches!(actual, Value::Unfit(_) | Value::Dict(_)) && actual == expected;
            return if is_equal { Likeness::Equal } else { Likeness::Different };
        };
        let gap = (a[0] - e[0]).hypot(a[1] - e[1]);
        let is_nan = a[0].is_nan() || a[1].is_nan();
        if !is_nan && self.equality.order(actual, expected).is_eq() {
            return Likeness::Equal;
        }
        let has_a_float =
            [actual, expected].iter().any(|it| matches!(it, Value::Float(_) | Value::Complex(..)));
        if !has_a_float || !gap.is_finite() {
            return Likeness::Different;
        }
        self.precision.likeness_at(gap, e[0].hypot(e[1]))
    }

    /// The real and the imaginary part of a number.
    fn as_complex(self, value: &Value) -> Option<[f64; 2]> {
        match *value {
            Value::Complex(real, imaginary) => Some([real, imaginary]),
            Value::Bool(flag) if self.equality == Equality::Python => Some([f64::from(flag), 0.0]),
            _ => Some([value.as_f64()?, 0.0]),
        }
    }

    /// Reports two values as wholes. Inside a value of the type `python`, they are shown as literals.
    fn report_whole(
        self,
        place: &dyn Display,
        actual: &Value,
        expected: &Value,
        likeness: Likeness,
        report: Report,
    ) {
        if self.equality == Equality::Python {
            report(Mismatch {
                place,
                actual: &Literal(actual),
                expected: &Literal(expected),
                likeness,
            });
        } else {
            report(Mismatch { place, actual, expected, likeness });
        }
    }
}

impl Mismatch<'_> {
    pub fn in_words(&self) -> Difference {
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
