//! The inputs on which the reference and its mutants are called.

use std::collections::HashSet;

use crate::run::RunSettings;
use crate::suite::{Expected, Fixture};
use crate::value::Value;

/// Most wrong solvers fail at once, so a solver gets this many inputs first, and then ever more.
const FIRST_STEP: usize = 8;

/// The arguments of one call.
pub type Input = Vec<Value>;

/// An input, with the result that the reference gives for it. It is a fixture that has no place in a
/// file yet.
#[derive(Clone)]
pub struct AnsweredInput {
    pub args: Input,
    pub expected: Expected,
}

impl AnsweredInput {
    pub fn of(fixture: &Fixture) -> AnsweredInput {
        AnsweredInput { args: fixture.args.clone(), expected: fixture.expected.clone() }
    }

    /// The generated fixture. It gets its index and its line when its file is next read.
    pub fn into_fixture(self, variant: u32) -> Fixture {
        let AnsweredInput { args, expected } = self;
        Fixture { variant, index: 0, line: 0, args, expected, generated: true }
    }
}

/// A text that two inputs share exactly when they are the same. Floats cannot be hashed, but this can.
pub fn key(input: &[Value]) -> String {
    input.iter().map(|value| format!("{value},")).collect()
}

/// Keeps only the first of the inputs that are the same.
pub fn remove_duplicates(inputs: &mut Vec<Input>) {
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(key(input)));
}

/// The first of `all` that has these arguments.
pub fn find<'a>(all: &'a [AnsweredInput], args: &Input) -> Option<&'a AnsweredInput> {
    all.iter().find(|answered| answered.args == *args)
}

/// Whether a fixture can hold this value.
pub fn can_be_written(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) => true,
        Value::Float(x) => x.is_finite(),
        Value::Int(n) => (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(n),
        Value::Str(text) => !text.contains('\0'),
        Value::Python(inner) => inner.floats().iter().all(|x| x.is_finite()),
        Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Dict(_) => {
            value.children().all(can_be_written)
        }
        Value::Tuple(_)
        | Value::Bytes(_)
        | Value::Complex(..)
        | Value::BigInt(_)
        | Value::Unfit(_) => false,
    }
}

/// The settings for calling a solver on these inputs until it crashes or goes over a limit.
///
/// If any input expects an error, the calls go on, since that error must not end them.
pub fn until_a_failure<'a>(settings: RunSettings<'a>, inputs: &[AnsweredInput]) -> RunSettings<'a> {
    let stop_at_failure = inputs.iter().all(|input| input.expected.value().is_some());
    RunSettings { stop_at_failure, ..settings }
}

/// The inputs, cut into parts of which each is four times as long as the one before.
pub fn in_growing_steps(mut inputs: &[AnsweredInput]) -> Vec<&[AnsweredInput]> {
    let mut steps = Vec::new();
    while !inputs.is_empty() {
        let (step, rest) = inputs.split_at(inputs.len().min(FIRST_STEP << (2 * steps.len())));
        steps.push(step);
        inputs = rest;
    }
    steps
}

/// How hard an input is to read. The fields are compared in their order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    /// The length of its text, where `1.0` is as short as `1`.
    text_length: usize,
    /// The sum of the whole parts of its numbers, without their signs.
    magnitude: u128,
}

pub fn complexity(input: &Input) -> Complexity {
    Complexity {
        text_length: key(input).replace(".0", "").len(),
        magnitude: input.iter().map(magnitude).sum(),
    }
}

fn magnitude(value: &Value) -> u128 {
    match value.as_f64() {
        Some(number) => u128::from(number.abs() as u64),
        None => value.children().map(magnitude).sum(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::json;

    #[test]
    fn shorter_text_is_simpler_and_then_smaller_numbers() {
        let rising = ["[1.0, 2]", "[3.0, 2]", "[1.0, 7]", "[1.5, 2]", "[1.25, 0]"];
        let complexities = rising.map(|args| complexity(&json(args).items().to_vec()));
        assert!(complexities.is_sorted_by(|a, b| a < b), "{complexities:?}");
    }
}
