//! The comparison rule: when a result counts as the one that a fixture expects.
//!
//! Verdicts, near misses, fingerprints, the values that are shown, the margins of generated fixtures,
//! prompts and the kit all ask a case's [`Rule`]. `precision.rs` has all that is about floats, and
//! `walk.rs` compares two values part by part.

mod digest;
mod likeness;
mod pairing;
mod precision;
mod walk;

pub use self::likeness::Likeness;
use self::walk::{Difference, Walk};
use crate::suite::{Case, Compare, Precision};
use crate::value::{Equality, Returns, Type, Value};

/// How many differences of one result are put into words.
const MOST_DIFFERENCES: usize = 16;
/// About how far a result in 32-bit floats may be off, as a share of its largest number.
const SINGLE_PRECISION_ERROR: f64 = 1e-5;

/// How the results of one case are compared with the expected ones.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    compare: &'a Compare,
    returns: &'a Returns,
}

impl<'a> Rule<'a> {
    pub fn of(case: &'a Case) -> Rule<'a> {
        Rule { compare: &case.contract.compare, returns: &case.contract.signature.returns }
    }

    pub fn precision(self) -> Precision {
        self.compare.precision
    }

    /// Whether the case's checker decides. Only the engine can ask it.
    pub fn has_checker(self) -> bool {
        self.compare.checker.is_some()
    }

    /// Whether a result can pass although it is not the expected one, even once both are normalised.
    pub fn accepts_other_results(self) -> bool {
        self.has_checker() || matches!(self.precision(), Precision::Tolerance { .. })
    }

    /// Whether the checker must be asked about a result, which is not rounded.
    ///
    /// It is never given a result of the wrong type. Nor is it given the expected result itself, which
    /// it accepts if the case is sound.
    pub fn needs_the_checker(self, actual: &Value, expected: &Value) -> bool {
        self.has_checker() && actual != expected && self.returns.whole_type().admits(actual)
    }

    /// What a submitter is told of the rule. Nothing is, where the default holds.
    pub fn sentence(self) -> Option<String> {
        if *self.compare == Compare::default() {
            return None;
        }
        if self.has_checker() {
            return Some(
                "A checker judges each result, so there may be more than one right answer.".into(),
            );
        }
        let mut sentences = Vec::new();
        if self.compare.any_order {
            sentences.push("The items of the result may be in any order.".to_owned());
        }
        if !self.precision().is_default() {
            sentences.push(self.precision().sentence());
        }
        Some(sentences.join(" "))
    }

    /// A result as it is compared and shown: with its floats rounded, and [`in order`](Rule::in_order).
    /// Under a checker it stays as it is.
    pub fn normalised(self, result: Value) -> Value {
        if self.has_checker() {
            return result;
        }
        self.in_order(result.map_floats(&mut |x| self.precision().round(x)))
    }

    /// A result in which all whose order does not count is sorted.
    pub fn in_order(self, result: Value) -> Value {
        let mut result = Equality::Plain.sorted(result);
        if self.compare.any_order {
            sort_outermost_lists(&self.returns.whole_type(), &mut result, Equality::Plain);
        }
        result
    }

    /// How close a result is to the expected one. Both must be [`normalised`](Rule::normalised).
    ///
    /// Under a checker, only the very same result is known to be right.
    pub fn compare(self, actual: &Value, expected: &Value) -> Likeness {
        if self.has_checker() {
            return if actual == expected { Likeness::Equal } else { Likeness::Different };
        }
        self.walk(self.precision(), &self.returns.whole_type()).likeness(actual, expected)
    }

    /// A walk through results of this type, or through one of the named results.
    fn walk(self, precision: Precision, ty: &Type) -> Walk<'_> {
        let any_order_in = if self.compare.any_order { Some(ty) } else { None };
        Walk { precision, equality: Equality::Plain, any_order_in }
    }

    /// Whether a result has a fraction where the type has an integer, and the rule might overlook that.
    ///
    /// It must not be rounded yet. Six places hide no such fraction, since conforming refuses those.
    pub fn would_overlook_a_fraction(self, actual: &Value) -> bool {
        !self.precision().is_default() && !self.returns.whole_type().admits(actual)
    }

    /// Whether computing in 32-bit floats could account for how two normalised results differ.
    pub fn is_within_single_precision(self, actual: &Value, expected: &Value) -> bool {
        let mut largest = 0.0_f64;
        for x in expected.floats().into_iter().filter(|x| x.is_finite()) {
            largest = largest.max(x.abs());
        }
        let abs = self.precision().rounding_step() + SINGLE_PRECISION_ERROR * largest;
        let ty = self.returns.whole_type();
        self.walk(Precision::Tolerance { abs, rel: 0.0 }, &ty).likeness(actual, expected)
            == Likeness::Equal
    }

    /// The first few places where two normalised results differ.
    pub fn differences(self, actual: &Value, expected: &Value) -> Vec<Difference> {
        let whole = self.returns.whole_type();
        let mut parts = Vec::new();
        match (self.returns, actual) {
            (Returns::Named(fields), Value::List(items)) if items.len() == fields.len() => {
                for ((field, actual), expected) in fields.iter().zip(items).zip(expected.items()) {
                    parts.push((field.name.as_str(), &field.ty, actual, expected));
                }
            }
            (Returns::Named(_), _) => parts.push(("the result", &whole, actual, expected)),
            (Returns::Single(_), _) => parts.push(("value", &whole, actual, expected)),
        }
        let mut found = Vec::new();
        for (name, ty, actual, expected) in parts {
            self.walk(self.precision(), ty).compare(&name, actual, expected, &mut |mismatch| {
                if found.len() < MOST_DIFFERENCES {
                    found.push(mismatch.in_words());
                }
            });
        }
        found
    }

    /// A hash of a normalised result, which fingerprints are made of.
    ///
    /// Results that differ only by rounding errors nearly always have the same hash.
    pub fn digest(self, result: &Value) -> u64 {
        if !self.accepts_other_results() {
            return digest::of(result);
        }
        digest::of(&self.in_order(result.clone().map_floats(&mut |x| self.precision().coarsen(x))))
    }
}

/// Sorts each list that lies in no other list, set or map.
fn sort_outermost_lists(ty: &Type, value: &mut Value, equality: Equality) {
    match (ty, value) {
        (Type::Option(inner), value) => sort_outermost_lists(inner, value, equality),
        (Type::Python, Value::Python(inner)) => sort_outermost_lists(ty, inner, Equality::Python),
        (Type::Tuple(parts), Value::List(items)) => {
            for (part, item) in parts.iter().zip(items) {
                sort_outermost_lists(part, item, equality);
            }
        }
        (_, Value::List(items) | Value::Tuple(items)) => items.sort_by(|a, b| equality.order(a, b)),
        _ => {}
    }
}

#[cfg(test)]
mod tests;
