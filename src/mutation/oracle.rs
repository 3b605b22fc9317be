//! The test oracle: it runs a case's known-good files to learn what an input's result should be.
//!
//! An *answer* is what one of those files gives, if a fixture could expect that. An error that the
//! contract calls for is an answer too. It stands as a [`Value::Unfit`] that holds the error's class, so
//! that answers of both kinds can be compared.

use super::fairness::{self, Evidence, Fairness, InputSource};
use super::input::{Input, can_be_written};
use super::nudge::{BothWays, NudgedResults, Thoroughness, nudged_inputs};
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
    /// Whether the reference decides only by sums and products.
    pub has_exact_arithmetic: bool,
    pub thoroughness: Thoroughness,
}

/// What a fixture expects, where this is the answer.
pub fn expected_of(answer: Value) -> Expected {
    match answer {
        Value::Unfit(class) => Expected::Error(class),
        result => Expected::Value(result),
    }
}

impl Oracle<'_> {
    /// The reference's answer for each input, unrounded, and whether or not the input is fair.
    pub fn answers(&self, inputs: &[Input]) -> Result<Vec<Option<Value>>, MachineError> {
        self.answers_of(&self.reference, Rounding::Nearest, inputs, &[])
    }

    /// Runs the known-good files on and around each input, and says whether it is fair.
    pub fn assess(
        &self,
        inputs: &[Input],
        source: InputSource,
    ) -> Result<Vec<Fairness>, MachineError> {
        let answers = self.answers(inputs)?;
        // The rest of the evidence is costly, and is needed only where there is an answer.
        let answered: Vec<Input> = inputs
            .iter()
            .zip(&answers)
            .filter(|(_, it)| it.is_some())
            .map(|(input, _)| input.clone())
            .collect();
        let mut all = self.evidence(&answered, answers.iter().flatten().cloned().collect())?;
        let rule = Rule::of(self.case);
        if rule.has_checker() {
            self.ask_checker(&answered, &mut all)?;
        }
        let mut all = all.iter();
        let mut assessed = Vec::new();
        for answer in answers {
            let evidence = answer.and_then(|_| all.next());
            assessed
                .push(evidence.map_or(Fairness::NoAnswer, |it| fairness::assess(it, rule, source)));
        }
        Ok(assessed)
    }

    /// What the known-good files give on and around inputs for which the reference has these answers.
    fn evidence(
        &self,
        inputs: &[Input],
        answers: Vec<Value>,
    ) -> Result<Vec<Evidence>, MachineError> {
        let mut other_answers = Vec::new();
        for other in &self.others {
            other_answers.push(self.answers_of(other, Rounding::Nearest, inputs, &answers)?);
        }
        let mut rounded_up = self.answers_of(&self.reference, Rounding::Up, inputs, &answers)?;
        let mut rounded_down =
            self.answers_of(&self.reference, Rounding::Down, inputs, &answers)?;
        let mut nudged = Vec::new();
        for (i, (input, answer)) in inputs.iter().zip(&answers).enumerate() {
            let is_unswayed =
                [&rounded_up[i], &rounded_down[i]].iter().all(|it| it.as_ref() == Some(answer));
            if self.has_exact_arithmetic
                && is_unswayed
                && fairness::has_only_short_binary_fractions(input)
            {
                nudged.push(Vec::new());
            } else {
                nudged.push(nudged_inputs(input, self.thoroughness));
            }
        }
        let mut nudged_answers = self.answers(&nudged.concat())?.into_iter();

        let mut all = Vec::new();
        for (i, answer) in answers.into_iter().enumerate() {
            all.push(Evidence {
                answer: Some(answer),
                other_answers: other_answers.iter_mut().map(|of_file| of_file[i].take()).collect(),
                rounded_one_way: BothWays {
                    above: rounded_up[i].take(),
                    below: rounded_down[i].take(),
                },
                nudged: NudgedResults::by_direction(nudged_answers.by_ref().take(nudged[i].len())),
                checker_accepts: true,
            });
        }
        Ok(all)
    }

    /// Fills in whether the checker accepts each input's answer, and the results that are close to it.
    fn ask_checker(&self, inputs: &[Input], all: &mut [Evidence]) -> Result<(), MachineError> {
        let mut answered = Vec::new();
        for (index, evidence) in all.iter().enumerate() {
            if let Some(answer) = evidence.answer.as_ref().filter(|it| !it.has_unfit_part()) {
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

    /// A known-good file's answer for each input. `known` has the reference's own, or is empty.
    fn answers_of(
        &self,
        solver: &Artifact,
        rounding: Rounding,
        inputs: &[Input],
        known: &[Value],
    ) -> Result<Vec<Option<Value>>, MachineError> {
        let settings = RunSettings { rounding, ..self.settings };
        let seen = self.engine.map(inputs.chunks(INPUTS_PER_WORKER), |chunk| {
            let calls = Calls::new(settings.signature, chunk.iter().map(Vec::as_slice));
            self.engine.observe(solver, settings, &calls)
        })?;
        let numbered = seen.into_iter().flatten().enumerate();
        Ok(numbered.map(|(index, seen)| self.answer(seen, known.get(index))).collect())
    }

    /// The answer that a call comes to, if any. All whose order does not count is sorted.
    fn answer(&self, seen: Observation, known: Option<&Value>) -> Option<Value> {
        let classes = &self.case.contract.preconditions.raises;
        match seen {
            Observation::Returned(value) => {
                let is_of_its_type = self.settings.signature.result_type().admits(&value);
                if is_of_its_type && can_be_written(&value) {
                    Some(Rule::of(self.case).in_order(value))
                } else {
                    None
                }
            }
            // Rust's own check for overflow is no error of the contract's: Python would give a result.
            Observation::Raised { failure, .. } if failure.message.contains(" with overflow") => {
                None
            }
            // A native error has no class, so it is whichever the contract or the reference has.
            Observation::Raised { classes: None, .. } => match (&classes[..], known) {
                (_, Some(error @ Value::Unfit(_))) => Some(error.clone()),
                ([only], _) => Some(Value::Unfit(only.clone())),
                _ => None,
            },
            _ => classes.iter().find(|class| seen.is_error(class)).cloned().map(Value::Unfit),
        }
    }
}
