//! The inputs on which the reference and its mutants are called.

use std::collections::HashSet;

use crate::suite::{Expected, Fixture};
use crate::value::Value;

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
