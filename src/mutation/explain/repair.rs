//! Finding one edit that makes a submission pass every fixture.
//!
//! Nearly every edit fails at once, so each is first screened: built the quickest way, and run with little
//! time on the inputs that the submission fails. One that gets through is graded as any submission is.

use std::ops::ControlFlow;

use super::wrong_answer::WrongAnswer;
use crate::build::{Artifact, Route};
use crate::code::{Code, Language};
use crate::error::MachineError;
use crate::judge::{Observation, Outcome};
use crate::language;
use crate::mutation::harness::MUTANT_TIME_DIVISOR;
use crate::mutation::input::{AnsweredInput, in_growing_steps, until_a_failure};
use crate::mutation::known_good::with_part_of_the_time;
use crate::mutation::mutants::{Evidence, LineEdit, likeliest_repairs};
use crate::run::{Calls, RunSettings};
use crate::submission::cells;
use crate::verdict::Verdict;

/// How many edits are tried of code that needs no compiler run of its own, and of code that does.
const MOST_EDITS: usize = 400;
const MOST_EDITS_COMPILED_ALONE: usize = 80;
/// How many edits are built together at first. Where they share a batch, each round doubles that.
const FIRST_ROUND: usize = 16;
/// The search ends once this many edits have timed out, or have been graded.
const MOST_TIMEOUTS: usize = 24;
const MOST_GRADED: usize = 5;

/// What screening made of an edit.
#[derive(Clone, Copy, PartialEq)]
enum Screened {
    Fails,
    TimesOut,
    /// It passes, or only runs out of its short time on the larger inputs.
    MayPass,
}

/// The inputs that edits are screened on, in ever longer steps.
struct Screen<'a> {
    answer: WrongAnswer<'a>,
    steps: Vec<&'a [AnsweredInput]>,
    calls: Vec<Calls>,
    settings: RunSettings<'a>,
}

/// The likeliest edit that passes every selected fixture.
///
/// An edit may pass the fixtures by luck, so one that also passes `further_inputs` is preferred.
pub fn find(
    answer: WrongAnswer,
    further_inputs: &[AnsweredInput],
) -> Result<Option<LineEdit>, MachineError> {
    let mut fixtures = answer.failed_fixtures();
    fixtures.extend(answer.other_fixtures());
    let mut search = EditSearch {
        on_fixtures: Screen::new(answer, &fixtures),
        on_further_inputs: Screen::new(answer, further_inputs),
        best: None,
        timeouts: 0,
        graded: 0,
    };
    let edits = edits_to_try(answer);
    let mut untried = &edits[..];
    let mut round_size = FIRST_ROUND;
    while !untried.is_empty() {
        let (round, rest) = untried.split_at(untried.len().min(round_size));
        if search.try_round(round)?.is_break() {
            break;
        }
        untried = rest;
        // Only a batch gains from a larger round.
        if can_share_a_batch(answer.code) {
            round_size *= 2;
        }
    }
    Ok(search.best)
}

/// The search for one submission's repair, and what it has cost so far.
struct EditSearch<'a> {
    on_fixtures: Screen<'a>,
    on_further_inputs: Screen<'a>,
    /// An edit that has been graded, and has passed.
    best: Option<LineEdit>,
    timeouts: usize,
    graded: usize,
}

impl EditSearch<'_> {
    /// Builds some edits together, tries each, and says whether the search is over.
    fn try_round(&mut self, edits: &[LineEdit]) -> Result<ControlFlow<()>, MachineError> {
        let answer = self.on_fixtures.answer;
        let edited: Vec<Code> = edits.iter().map(|edit| edit.apply(answer.code)).collect();
        let artifacts = self.on_fixtures.build(&edited)?;
        for ((edit, code), artifact) in edits.iter().zip(&edited).zip(artifacts) {
            if self.timeouts >= MOST_TIMEOUTS || self.graded >= MOST_GRADED {
                return Ok(ControlFlow::Break(()));
            }
            let Some(artifact) = artifact else { continue };
            let screened = self.on_fixtures.run(&artifact)?;
            self.timeouts += usize::from(screened == Screened::TimesOut);
            if screened != Screened::MayPass {
                continue;
            }
            let further = self.on_further_inputs.run(&artifact)?;
            self.timeouts += usize::from(further == Screened::TimesOut);
            // An edit that passes only the fixtures is a fallback, and one fallback is enough.
            if further != Screened::MayPass && self.best.is_some() {
                continue;
            }
            self.graded += 1;
            if answer.engine.evaluate(answer.fixtures, code)?.verdict() == Verdict::Pass {
                self.best = Some(edit.clone());
                if further == Screened::MayPass {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn edits_to_try(answer: WrongAnswer) -> Vec<LineEdit> {
    let WrongAnswer { case, code, .. } = answer;
    let known_good = case.references.iter().filter(|reference| reference.role.is_known_good());
    let references: Vec<&Code> = known_good.map(|reference| &reference.code).collect();
    let evidence = Evidence {
        entry: &case.contract.signature.entry,
        references: &references,
        crash_line: crash_line(answer),
    };
    let is_cheap = code.language == Language::Python || can_share_a_batch(code);
    likeliest_repairs(
        code,
        &evidence,
        if is_cheap { MOST_EDITS } else { MOST_EDITS_COMPILED_ALONE },
    )
}

fn can_share_a_batch(code: &Code) -> bool {
    language::of(code.language).can_share_a_batch(code)
}

/// The line that the first crash on a visible fixture names.
fn crash_line(answer: WrongAnswer) -> Option<usize> {
    for outcome in &answer.evaluation.visible {
        if let Outcome::Failed(failure) = outcome {
            return cells::first_line_cited(&failure.message, answer.code.language);
        }
    }
    None
}

impl<'a> Screen<'a> {
    fn new(answer: WrongAnswer<'a>, inputs: &'a [AnsweredInput]) -> Screen<'a> {
        let steps = in_growing_steps(inputs);
        let calls = steps.iter().map(|step| answer.judging().encode_calls(step)).collect();
        let full = RunSettings::of(&answer.case.contract);
        let settings = until_a_failure(with_part_of_the_time(full, MUTANT_TIME_DIVISOR), inputs);
        Screen { answer, steps, calls, settings }
    }

    /// An artifact for each edited code that builds and loads.
    fn build(&self, edited: &[Code]) -> Result<Vec<Option<Artifact>>, MachineError> {
        let settings = RunSettings::of(&self.answer.case.contract);
        self.answer.engine.build_all(&Vec::from_iter(edited), settings, Route::Shortcut)
    }

    /// Runs an edit's artifact on the inputs, step by step, until it fails one or times out.
    fn run(&self, artifact: &Artifact) -> Result<Screened, MachineError> {
        let mut screened = Screened::MayPass;
        let mut steps_done = 0;
        self.answer.engine.observe_in_steps(artifact, self.settings, &self.calls, |mut seen| {
            let first_timeout = seen.iter().position(Observation::is_a_timeout);
            seen.truncate(first_timeout.unwrap_or(seen.len()));
            if !self.answer.judging().failed(seen, self.steps[steps_done])?.is_empty() {
                screened = Screened::Fails;
                return Ok(ControlFlow::Break(()));
            }
            if first_timeout.is_some() {
                if steps_done == 0 {
                    screened = Screened::TimesOut;
                }
                return Ok(ControlFlow::Break(()));
            }
            steps_done += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(screened)
    }
}
