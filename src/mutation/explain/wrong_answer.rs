//! The code that is to be explained, with what grading found out about it.

use crate::code::Code;
use crate::engine::{Engine, FixtureSet};
use crate::judge::{Evaluation, Outcome, Selection};
use crate::mutation::input::{AnsweredInput, complexity};
use crate::mutation::judging::Judging;
use crate::suite::Case;

/// Code that was run, and that failed some fixture of `selection`.
#[derive(Clone, Copy)]
pub struct WrongAnswer<'a> {
    pub engine: &'a Engine,
    pub case: &'a Case,
    pub selection: Selection,
    /// Those fixtures, as submissions are graded on them.
    pub fixtures: &'a FixtureSet<'a>,
    pub code: &'a Code,
    pub evaluation: &'a Evaluation,
}

impl<'a> WrongAnswer<'a> {
    pub fn judging(&self) -> Judging<'a> {
        Judging { engine: self.engine, case: self.case }
    }

    /// The fixtures that it was run on and failed, the simplest first.
    pub fn failed_fixtures(&self) -> Vec<AnsweredInput> {
        self.fixtures(true)
    }

    /// The rest of the selected fixtures, the simplest first.
    pub fn other_fixtures(&self) -> Vec<AnsweredInput> {
        self.fixtures(false)
    }

    fn fixtures(&self, wants_failed: bool) -> Vec<AnsweredInput> {
        let mut outcomes = self.evaluation.outcomes();
        let mut inputs = Vec::new();
        for fixture in self.selection.visible(self.case).chain(self.selection.hidden(self.case)) {
            let has_failed =
                outcomes.next().is_some_and(|it| !it.passed() && *it != Outcome::Unrun);
            if has_failed == wants_failed {
                inputs.push(AnsweredInput::of(fixture));
            }
        }
        inputs.sort_by_cached_key(|input| complexity(&input.args));
        inputs
    }
}
