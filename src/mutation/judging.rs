//! Judging solvers on inputs that are no fixtures yet, as grading would judge them.

use super::input::AnsweredInput;
use crate::engine::Engine;
use crate::error::MachineError;
use crate::judge::{JudgedCall, Likeness, Observation, Rule};
use crate::run::Calls;
use crate::suite::Case;

/// A case, and the engine that runs its solvers and its checker.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub engine: &'a Engine,
    pub case: &'a Case,
}

impl Judging<'_> {
    /// Encodes these inputs once, for any number of solvers to be called on.
    pub fn encode_calls(self, inputs: &[AnsweredInput]) -> Calls {
        Calls::new(&self.case.contract.signature, inputs.iter().map(|input| &input.args[..]))
    }

    /// The indices of the `inputs` that a solver failed, given what it did on each.
    pub fn failed(
        self,
        seen: Vec<Observation>,
        inputs: &[AnsweredInput],
    ) -> Result<Vec<usize>, MachineError> {
        let mut calls = Vec::new();
        for (seen, input) in seen.into_iter().zip(inputs) {
            calls.push(JudgedCall::new(&input.args, &input.expected, seen));
        }
        self.engine.checker(self.case).rule_on(&mut calls)?;
        let mut failed = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            let was_run = !matches!(call.seen, Observation::Unrun);
            if was_run && call.likeness(Rule::of(self.case)) != Likeness::Equal {
                failed.push(index);
            }
        }
        Ok(failed)
    }
}
