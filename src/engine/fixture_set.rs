//! The fixtures that a solver is to be run on.

use crate::error::MachineError;
use crate::judge::{Evaluation, Selection};
use crate::run::{Calls, RunSettings, Solver};
use crate::suite::{Case, Fixture};

/// A selection of one case's fixtures, with their arguments encoded for any number of solvers.
pub struct FixtureSet<'a> {
    pub(super) case: &'a Case,
    pub(super) selection: Selection,
    pub(super) visible: Calls,
    hidden: Calls,
}

impl<'a> FixtureSet<'a> {
    pub fn new(case: &'a Case, selection: Selection) -> FixtureSet<'a> {
        let visible = calls_for(case, selection.visible(case).collect());
        let hidden = calls_for(case, selection.hidden(case).iter().collect());
        FixtureSet { case, selection, visible, hidden }
    }

    /// The settings for grading a solver that is to be run on these fixtures.
    pub(super) fn settings(&self) -> RunSettings<'_> {
        let contract = &self.case.contract;
        let settings = RunSettings::new(&contract.signature, contract.limits);
        RunSettings { first_calls: Some(&self.visible), ..settings }
    }

    /// Runs a solver on the visible fixtures, and then on the hidden ones.
    ///
    /// No hidden argument is sent before the visible results and the printed output are in, so nothing
    /// that the submitter is shown can hold one.
    pub(super) fn run(&self, solver: &mut Solver) -> Result<Evaluation, MachineError> {
        let mut evaluation = Evaluation::default();
        let mut visible = self.selection.visible(self.case);
        solver.call(&self.visible, |observation| {
            if let Some(fixture) = visible.next() {
                evaluation.judge_visible(self.case, fixture, observation);
            }
        })?;
        evaluation.printed = solver.printed();
        let mut hidden = self.selection.hidden(self.case).iter();
        solver.call(&self.hidden, |observation| {
            if let Some(fixture) = hidden.next() {
                evaluation.judge_hidden(self.case, fixture, observation);
            }
        })?;
        Ok(evaluation)
    }
}

fn calls_for(case: &Case, fixtures: Vec<&Fixture>) -> Calls {
    let args = fixtures.iter().map(|fixture| fixture.args.as_slice());
    let mut calls = Calls::new(&case.contract.signature, args);
    for fixture in fixtures {
        calls.allow_time_for(fixture.expected.measure().values);
    }
    calls
}
