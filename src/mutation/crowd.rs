//! Real submissions, as evidence of what a statement allows.
//!
//! They all pass the written fixtures. A few may have bugs, but where many differ from the reference,
//! the input is more likely to be one that the statement rules out or leaves open.

use std::sync::Mutex;

use super::input::{AnsweredInput, complexity};
use super::judging::Judging;
use crate::build::{Artifact, Route};
use crate::code::Code;
use crate::error::MachineError;
use crate::judge::{Observation, Rule};
use crate::run::RunSettings;
use crate::value::Value;
use crate::verdict::SolverError;

/// The most submissions that are used. Of more, an even sample is.
const MOST_MEMBERS: usize = 500;
/// An input is disputed if more than one submission in this many differs on it, and at least so many.
const DISPUTED_ONE_IN: usize = 3;
const FEWEST_TO_DISPUTE: usize = 2;
/// How often a submission is started again after its second timeout.
const RESTARTS: usize = 3;
/// How many submissions are asked what they give, for the example of a dispute.
const ASKED_FOR_AN_EXAMPLE: usize = 20;

#[derive(Default)]
pub struct Crowd {
    /// How many submissions were given, whether or not they pass.
    pub given: usize,
    pub members: Vec<Artifact>,
    disputes: Mutex<Vec<Dispute>>,
}

/// An input on which many submissions differ from the reference.
#[derive(Clone)]
pub struct Dispute {
    pub input: AnsweredInput,
    pub disagreeing: usize,
}

/// What came of using real submissions.
pub struct CrowdFindings {
    pub given: usize,
    /// How many pass the written fixtures.
    pub members: usize,
    /// How many of those fail one that was drawn.
    pub caught: usize,
    /// How many inputs were left out.
    pub disputed: usize,
    /// The simplest of those inputs, and the commonest of the other results for it.
    pub example: Option<(Dispute, Option<Value>)>,
}

impl Crowd {
    /// Builds the submissions, and keeps those that pass these fixtures.
    pub fn gather(
        judging: Judging,
        all: &[Code],
        fixtures: &[AnsweredInput],
    ) -> Result<Crowd, MachineError> {
        let settings = RunSettings::of(&judging.case.contract);
        let sample: Vec<&Code> =
            all.iter().step_by(all.len().div_ceil(MOST_MEMBERS).max(1)).collect();
        let passing = judging.engine.map(&sample, |code| {
            let artifact = match judging.engine.build(code, settings, Route::Full) {
                Ok(artifact) => artifact,
                Err(SolverError::Code(_)) => return Ok(None),
                Err(SolverError::Machine(cause)) => return Err(cause),
            };
            let seen =
                judging.engine.observe(&artifact, settings, &judging.encode_calls(fixtures))?;
            Ok(if judging.failed(seen, fixtures)?.is_empty() { Some(artifact) } else { None })
        })?;
        let members = passing.into_iter().flatten().collect();
        Ok(Crowd { given: sample.len(), members, disputes: Mutex::default() })
    }

    /// Drops the inputs on which many of the submissions differ from the reference.
    pub fn keep_undisputed(
        &self,
        judging: Judging,
        inputs: Vec<AnsweredInput>,
    ) -> Result<Vec<AnsweredInput>, MachineError> {
        let mut disagreeing = vec![0; inputs.len()];
        for index in self.failures(judging, &inputs)?.concat() {
            disagreeing[index] += 1;
        }
        let mut kept = Vec::new();
        for (input, disagreeing) in inputs.into_iter().zip(disagreeing) {
            if disagreeing < FEWEST_TO_DISPUTE
                || disagreeing * DISPUTED_ONE_IN <= self.members.len()
            {
                kept.push(input);
            } else if let Ok(mut disputes) = self.disputes.lock() {
                disputes.push(Dispute { input, disagreeing });
            }
        }
        Ok(kept)
    }

    /// For each submission, the indices of the inputs that it fails. Any that it never gets to count too.
    pub fn failures(
        &self,
        judging: Judging,
        inputs: &[AnsweredInput],
    ) -> Result<Vec<Vec<usize>>, MachineError> {
        let settings = RunSettings::of(&judging.case.contract);
        judging.engine.map(&self.members, |member| {
            let mut seen = Vec::new();
            for _ in 0..=RESTARTS {
                if seen.len() < inputs.len() {
                    let calls = judging.encode_calls(&inputs[seen.len()..]);
                    let more = judging.engine.observe(member, settings, &calls)?;
                    seen.extend(
                        more.into_iter().take_while(|it| !matches!(it, Observation::Unrun)),
                    );
                }
            }
            let unrun = seen.len()..inputs.len();
            Ok(judging.failed(seen, inputs)?.into_iter().chain(unrun).collect())
        })
    }

    /// What there is to report, once these fixtures have been drawn.
    pub fn findings(
        &self,
        judging: Judging,
        drawn: &[AnsweredInput],
    ) -> Result<CrowdFindings, MachineError> {
        let caught =
            self.failures(judging, drawn)?.iter().filter(|failed| !failed.is_empty()).count();
        let mut disputes = self.disputes.lock().map(|all| all.clone()).unwrap_or_default();
        disputes.sort_by_cached_key(|it| {
            (complexity(&it.input.args), super::input::key(&it.input.args))
        });
        disputes.dedup_by(|a, b| a.input.args == b.input.args);
        let mut example = None;
        if let Some(simplest) = disputes.first() {
            example =
                Some((simplest.clone(), self.commonest_other_result(judging, &simplest.input)?));
        }
        Ok(CrowdFindings {
            given: self.given,
            members: self.members.len(),
            caught,
            disputed: disputes.len(),
            example,
        })
    }

    fn commonest_other_result(
        &self,
        judging: Judging,
        input: &AnsweredInput,
    ) -> Result<Option<Value>, MachineError> {
        let inputs = std::slice::from_ref(input);
        let mut results = Vec::new();
        for member in self.members.iter().take(ASKED_FOR_AN_EXAMPLE) {
            let settings = RunSettings::of(&judging.case.contract);
            let seen = judging.engine.observe(member, settings, &judging.encode_calls(inputs))?;
            if let [Observation::Returned(result)] = &seen[..]
                && !judging.failed(seen.clone(), inputs)?.is_empty()
            {
                results.push(Rule::of(judging.case).normalised(result.clone()));
            }
        }
        Ok(results
            .iter()
            .max_by_key(|one| results.iter().filter(|other| other == one).count())
            .cloned())
    }
}
