//! The old names of what now takes a case's rule. This file goes once nothing uses them.

use super::evaluation::Evaluation;
use super::observation::Observation;
use super::outcome::Outcome;
use super::rule::Rule;
use crate::suite::{Case, Fixture};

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
