//! The old names of what now takes a case's rule. This file goes once nothing uses them.

use super::evaluation::Evaluation;
use super::observation::Observation;
use super::outcome::Outcome;
use super::rule::{Difference, Rule};
use crate::suite::{Case, Fixture};
use crate::value::{Returns, Value};

// SHIM: use Rule::of(case).rounded
pub fn rounded(value: Value) -> Value {
    Rule::default().rounded(value)
}

// SHIM: use Rule::of(case).differences
pub fn differences(returns: &Returns, actual: &Value, expected: &Value) -> Vec<Difference> {
    Rule::default().differences(returns, actual, expected)
}

impl Outcome {
    // SHIM: use Outcome::result(case, fixture)
    pub fn actual(&self, fixture: &Fixture) -> Value {
        match self {
            Outcome::Passed => rounded(fixture.expected.clone()),
            _ => self.wrong_result().cloned().unwrap_or(Value::Null),
        }
    }
}

impl Evaluation {
    // SHIM: use Evaluation::judge_visible(case, fixture, seen)
    pub fn add_visible(&mut self, case: &Case, fixture: &Fixture, seen: Observation) {
        self.judge_visible(case, fixture, seen);
    }

    // SHIM: use Evaluation::judge_hidden(case, fixture, seen)
    pub fn add_hidden(&mut self, fixture: &Fixture, seen: Observation) {
        self.hidden.push(Outcome::of(Rule::default(), fixture, seen).concealed());
    }
}
