//! The fixtures that a solver is to be run on.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::checker::Checker;
use crate::error::MachineError;
use crate::judge::{Evaluation, JudgedCall, Observation, Rule, Selection, Visibility};
use crate::run::{Calls, RunSettings, Solver};
use crate::suite::{Case, Fixture};
use crate::value::MAX_BYTES;

/// How far a solver is run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    AtTheEnd,
    /// The first fixture that fails gives the verdict, so those after it need not be run.
    AtFirstFailure,
}

/// A selection of one case's fixtures, with their arguments encoded for any number of solvers.
#[derive(Clone)]
pub struct FixtureSet<'a> {
    pub(super) case: &'a Case,
    pub(super) selection: Selection,
    pub(super) stop: Stop,
    /// Whether solvers must keep to the contract's `forbid`. The suite's own code need not.
    pub(super) applies_forbid: bool,
    pub(super) visible: Calls,
    hidden: Calls,
}

/// One selection of the fixtures of many cases. Cases with the same fixtures share their encoding.
pub(super) struct FixtureSets<'a> {
    selection: Selection,
    stop: Stop,
    by_case_hash: Mutex<HashMap<&'a str, FixtureSet<'a>>>,
}

impl<'a> FixtureSets<'a> {
    pub fn new(selection: Selection, stop: Stop) -> FixtureSets<'a> {
        FixtureSets { selection, stop, by_case_hash: Mutex::default() }
    }

    pub fn of(&self, case: &'a Case) -> FixtureSet<'a> {
        let mut sets = self.by_case_hash.lock().unwrap_or_else(PoisonError::into_inner);
        let set = sets.entry(&case.sha256).or_insert_with(|| FixtureSet::new(case, self.selection));
        FixtureSet { case, ..set.clone() }.stopping(self.stop)
    }
}

impl<'a> FixtureSet<'a> {
    pub fn new(case: &'a Case, selection: Selection) -> FixtureSet<'a> {
        assert!(case.is_read(), "any solver would pass {}, whose fixtures are unread", case.id);
        let visible = calls_for(case, selection.visible(case).collect());
        let hidden = calls_for(case, selection.hidden(case).iter().collect());
        FixtureSet { case, selection, stop: Stop::AtTheEnd, applies_forbid: false, visible, hidden }
    }

    /// As [`FixtureSet::new`], for submitted code, which must keep to the contract's `forbid`.
    pub fn for_submissions(case: &'a Case, selection: Selection) -> FixtureSet<'a> {
        FixtureSet { applies_forbid: true, ..FixtureSet::new(case, selection) }
    }

    pub(super) fn stopping(self, stop: Stop) -> FixtureSet<'a> {
        FixtureSet { stop, ..self }
    }

    /// The settings for grading a solver that is to be run on these fixtures.
    pub(super) fn settings(&self) -> RunSettings<'_> {
        RunSettings { first_calls: Some(&self.visible), ..RunSettings::of(&self.case.contract) }
    }

    /// Runs a solver on the visible fixtures, and then on the hidden ones.
    ///
    /// No hidden argument is sent before the visible results and the printed output are in, so nothing
    /// that the submitter is shown can hold one. `hidden_failures` is how many failures of hidden
    /// fixtures to keep for the holder of the suite.
    pub(super) fn run(
        &self,
        solver: &mut Solver,
        checker: Checker,
        hidden_failures: usize,
    ) -> Result<Evaluation, MachineError> {
        let mut evaluation = Evaluation::keeping_hidden_failures(hidden_failures);
        self.run_part(Visibility::Visible, solver, checker, &mut evaluation)?;
        evaluation.printed = solver.printed();
        if !evaluation.stopped_early {
            self.run_part(Visibility::Hidden, solver, checker, &mut evaluation)?;
        }
        Ok(evaluation)
    }

    /// Runs a solver on the visible fixtures or on the hidden ones, and adds the outcomes.
    ///
    /// Starting a checker takes a while, so results wait for it until they are many or are all in.
    fn run_part(
        &self,
        visibility: Visibility,
        solver: &mut Solver,
        checker: Checker,
        evaluation: &mut Evaluation,
    ) -> Result<(), MachineError> {
        let (calls, fixtures): (&Calls, Vec<&Fixture>) = match visibility {
            Visibility::Visible => (&self.visible, self.selection.visible(self.case).collect()),
            Visibility::Hidden => (&self.hidden, self.selection.hidden(self.case).iter().collect()),
        };
        let language = solver.language();
        let mut unjudged = &fixtures[..];
        let mut waiting = Vec::new();
        let mut waiting_bytes = 0;
        solver.call_until(calls, |seen| {
            let Fixture { args, expected, .. } = unjudged[waiting.len()];
            let has_failed = matches!(seen, Observation::Failed(_));
            let call = JudgedCall::new(args, expected, seen);
            if let Observation::Returned(result) = &call.seen
                && Rule::of(self.case).has_checker()
            {
                waiting_bytes += result.measure().in_memory();
            }
            waiting.push(call);
            let may_stop = has_failed && self.stop == Stop::AtFirstFailure;
            if (1..MAX_BYTES).contains(&waiting_bytes)
                && waiting.len() < unjudged.len()
                && !may_stop
            {
                return Ok(ControlFlow::Continue(()));
            }
            checker.rule_on(&mut waiting)?;
            for call in waiting.drain(..) {
                evaluation.add(self.case, language, visibility, unjudged[0], call);
                unjudged = &unjudged[1..];
                if self.stop == Stop::AtFirstFailure && evaluation.has_just_failed() {
                    evaluation.stopped_early = true;
                    return Ok(ControlFlow::Break(()));
                }
            }
            waiting_bytes = 0;
            Ok(ControlFlow::Continue(()))
        })
    }
}

fn calls_for(case: &Case, fixtures: Vec<&Fixture>) -> Calls {
    let args = fixtures.iter().map(|fixture| fixture.args.as_slice());
    let mut calls = Calls::new(&case.contract.signature, args);
    for fixture in fixtures {
        if let Some(expected) = fixture.expected.value() {
            calls.allow_time_for(expected.measure().values);
        }
    }
    calls
}
