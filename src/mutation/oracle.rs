//! The test oracle: it runs a case's known-good files to learn what an input's result should be.

use super::fairness::{self, Evidence, Fairness, InputSource};
use super::input::{AnsweredInput, Input, remove_duplicates};
use super::nudge::{BothWays, NudgedResults, nudged_inputs};
use crate::build::Artifact;
use crate::engine::Engine;
use crate::error::MachineError;
use crate::judge::{JudgedCall, Likeness, Observation, Rule};
use crate::run::{Calls, Rounding, RunSettings};
use crate::suite::{Case, Expected};
use crate::value::Value;

/// How many inputs go to one worker. Two timeouts cost the rest of them.
const INPUTS_PER_WORKER: usize = 1000;

/// A case's known-good files, built and ready to be called.
pub struct Oracle<'a> {
    pub engine: &'a Engine,
    pub case: &'a Case,
    pub settings: RunSettings<'a>,
    /// The file that is mutated, and that gives the expected results.
    pub reference: Artifact,
    /// The other known-good files, which must agree with the reference.
    pub others: Vec<Artifact>,
}

impl Oracle<'_> {
    /// The reference's result for each input, unrounded, and whether or not the input is fair. A
    /// result is absent where the reference gives none that a fixture could expect.
    pub fn answers(&self, inputs: &[Input]) -> Result<Vec<Option<Value>>, MachineError> {
        self.run(&self.reference, Rounding::Nearest, inputs)
    }

    /// The inputs that have one of the [`answers`](Oracle::answers), each with it.
    pub fn answered(&self, inputs: Vec<Input>) -> Result<Vec<AnsweredInput>, MachineError> {
        let answers = self.answers(&inputs)?;
        let mut answered = Vec::new();
        for (args, answer) in inputs.into_iter().zip(answers) {
            if let Some(expected) = answer {
                answered.push(AnsweredInput { args, expected: Expected::Value(expected) });
            }
        }
        Ok(answered)
    }

    /// The fair ones of these drawn inputs, each once, with their rounded results.
    pub fn keep_fair(&self, mut inputs: Vec<Input>) -> Result<Vec<AnsweredInput>, MachineError> {
        remove_duplicates(&mut inputs);
        let assessed = self.assess(&inputs, InputSource::Drawn)?;
        log_dropped(&assessed);
        let mut fair = Vec::new();
        for (args, fairness) in inputs.into_iter().zip(assessed) {
            if let Fairness::Fair(expected) = fairness {
                fair.push(AnsweredInput { args, expected: Expected::Value(expected) });
            }
        }
        Ok(fair)
    }

    /// Runs the known-good files on and around each input, and says whether it is fair.
    pub fn assess(
        &self,
        inputs: &[Input],
        source: InputSource,
    ) -> Result<Vec<Fairness>, MachineError> {
        let answers = self.answers(inputs)?;
        let mut other_answers = Vec::new();
        for other in &self.others {
            other_answers.push(self.run(other, Rounding::Nearest, inputs)?);
        }
        let mut rounded_up = self.run(&self.reference, Rounding::Up, inputs)?;
        let mut rounded_down = self.run(&self.reference, Rounding::Down, inputs)?;
        let nudged: Vec<Vec<Input>> = inputs.iter().map(nudged_inputs).collect();
        let mut nudged_answers = self.answers(&nudged.concat())?.into_iter();

        let mut all = Vec::new();
        for (i, answer) in answers.into_iter().enumerate() {
            all.push(Evidence {
                answer,
                other_answers: other_answers.iter_mut().map(|of_file| of_file[i].take()).collect(),
                rounded_one_way: BothWays {
                    above: rounded_up[i].take(),
                    below: rounded_down[i].take(),
                },
                nudged: NudgedResults::by_direction(nudged_answers.by_ref().take(nudged[i].len())),
                checker_accepts: true,
            });
        }
        let rule = Rule::of(self.case);
        if rule.has_checker() {
            self.ask_checker(inputs, &mut all)?;
        }
        Ok(all.iter().map(|evidence| fairness::assess(evidence, rule, source)).collect())
    }

    /// Fills in whether the checker accepts each input's answer, and the results that are close to it.
    fn ask_checker(&self, inputs: &[Input], all: &mut [Evidence]) -> Result<(), MachineError> {
        let mut answered = Vec::new();
        for (index, evidence) in all.iter().enumerate() {
            if let Some(answer) = &evidence.answer {
                answered.push((index, Expected::Value(answer.clone())));
            }
        }
        let mut own = Vec::new();
        let mut calls = Vec::new();
        let mut input_of_call = Vec::new();
        for (index, expected) in &answered {
            own.extend(expected.value().map(|answer| (&inputs[*index][..], answer)));
            for other in all[*index].perturbed() {
                calls.push(JudgedCall::new(
                    &inputs[*index],
                    expected,
                    Observation::Returned(other.clone()),
                ));
                input_of_call.push(*index);
            }
        }
        let checker = self.engine.checker(self.case);
        checker.rule_on(&mut calls)?;
        for ((index, _), is_accepted) in answered.iter().zip(checker.accepts_as_expected(&own)?) {
            all[*index].checker_accepts = is_accepted;
        }
        for (call, index) in calls.iter().zip(input_of_call) {
            all[index].checker_accepts &= call.likeness(Rule::of(self.case)) == Likeness::Equal;
        }
        Ok(())
    }

    fn run(
        &self,
        solver: &Artifact,
        rounding: Rounding,
        inputs: &[Input],
    ) -> Result<Vec<Option<Value>>, MachineError> {
        let settings = RunSettings { rounding, ..self.settings };
        let seen = self.engine.map(inputs.chunks(INPUTS_PER_WORKER), |chunk| {
            let calls = Calls::new(settings.signature, chunk.iter().map(Vec::as_slice));
            self.engine.observe(solver, settings, &calls)
        })?;
        Ok(seen.into_iter().flatten().map(|seen| self.expectable_result(seen)).collect())
    }

    /// What a call returned, if a fixture can expect that. All whose order does not count is sorted.
    fn expectable_result(&self, seen: Observation) -> Option<Value> {
        let Observation::Returned(value) = seen else { return None };
        let is_of_its_type = self.settings.signature.result_type().admits(&value);
        if is_of_its_type && can_be_expected(&value) {
            Some(Rule::of(self.case).in_order(value))
        } else {
            None
        }
    }
}

/// Logs how many inputs were unfair for each reason. The inputs may become hidden fixtures, so
/// they are never logged.
fn log_dropped(assessed: &[Fairness]) {
    tracing::debug!(
        inputs = assessed.len(),
        no_answer = assessed.iter().filter(|it| **it == Fairness::NoAnswer).count(),
        near_tie = assessed.iter().filter(|it| **it == Fairness::NearTie).count(),
        discontinuity = assessed.iter().filter(|it| **it == Fairness::Discontinuity).count(),
        "dropped the inputs that are unfair"
    );
}

/// Whether a fixture can expect this value.
fn can_be_expected(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) => true,
        Value::Float(x) => x.is_finite(),
        Value::Int(n) => (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(n),
        Value::Str(text) => !text.contains('\0'),
        Value::Python(inner) => inner.floats().iter().all(|x| x.is_finite()),
        Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Dict(_) => {
            value.children().all(can_be_expected)
        }
        Value::Tuple(_)
        | Value::Bytes(_)
        | Value::Complex(..)
        | Value::BigInt(_)
        | Value::Unfit(_) => false,
    }
}
