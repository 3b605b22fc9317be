//! Whether a case can be graded against: known-good code passes, and known-bad code fails.

use std::collections::BTreeSet;

use super::{Evaluation, Outcome, Selection};
use crate::code::Code;
use crate::error::MachineError;
use crate::suite::{Case, Reference, Role};
use crate::text;
use crate::verdict::Verdict;

/// What came of running one reference on all of its case's fixtures.
pub enum ReferenceRun {
    Ran(Evaluation),
    /// Its toolchain is absent.
    Skipped(MachineError),
    Error(MachineError),
}

pub struct Verification<'a> {
    pub case: &'a Case,
    /// One for each of the case's references.
    pub runs: Vec<ReferenceRun>,
}

impl<'a> Verification<'a> {
    pub fn each(&self) -> impl Iterator<Item = (&'a Reference, &ReferenceRun)> {
        self.case.references.iter().zip(&self.runs)
    }

    /// The known-good references that ran, each with its evaluation.
    pub fn known_good(&self) -> impl Iterator<Item = (&'a Reference, &Evaluation)> {
        self.ran().filter(|(reference, _)| reference.role.is_known_good())
    }

    /// The known-bad references that ran, each with its evaluation.
    pub fn known_bad(&self) -> impl Iterator<Item = (&'a Reference, &Evaluation)> {
        self.ran().filter(|(reference, _)| !reference.role.is_known_good())
    }

    fn ran(&self) -> impl Iterator<Item = (&'a Reference, &Evaluation)> {
        self.each().filter_map(|(reference, trial)| match trial {
            ReferenceRun::Ran(evaluation) => Some((reference, evaluation)),
            ReferenceRun::Skipped(_) | ReferenceRun::Error(_) => None,
        })
    }

    /// The grader's own failure, which leaves the case neither sound nor unsound.
    pub fn error(&self) -> Option<&MachineError> {
        self.runs.iter().find_map(|trial| match trial {
            ReferenceRun::Error(cause) => Some(cause),
            _ => None,
        })
    }

    /// Why the case is unsound. None means that it is sound.
    pub fn faults(&self) -> Vec<String> {
        let good = self.known_good().filter_map(|(reference, evaluation)| {
            let why = self.first_failure(evaluation)?;
            Some(self.about(
                reference,
                &format!("known-good code fails ({}): {why}", evaluation.verdict()),
            ))
        });
        let bad = self.known_bad().filter_map(|(reference, evaluation)| {
            let why = match (&evaluation.rejection, evaluation.verdict()) {
                (Some(why), verdict) if !verdict.was_run() => {
                    format!("known-bad code does not build, so it proves nothing: {}", why.message)
                }
                (_, Verdict::Pass) => {
                    "known-bad code passes every fixture. Add one that it fails, \
                                       or name it fixed-<name> if it is correct"
                        .to_owned()
                }
                _ => return None,
            };
            Some(self.about(reference, &why))
        });
        good.chain(bad).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let skipped =
            self.skipped().map(|(file, why)| self.about(file, &format!("skipped: {why}")));
        let mut warnings: Vec<String> =
            self.lacks_known_good().into_iter().chain(skipped).collect();
        for (reference, evaluation) in self.known_bad() {
            let results = || self.case.visible.iter().zip(&evaluation.visible);
            let mut lenient: BTreeSet<u32> =
                results().map(|(fixture, _)| fixture.variant).collect();
            for (fixture, _) in results().filter(|(_, outcome)| !outcome.passed()) {
                lenient.remove(&fixture.variant);
            }
            if !lenient.is_empty() && evaluation.verdict() != Verdict::Pass {
                let noun = if lenient.len() == 1 { "variant" } else { "variants" };
                let list = lenient.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
                warnings.push(
                    self.about(reference, &format!("known-bad code passes all of {noun} {list}")),
                );
            }
        }
        warnings
    }

    pub fn skipped(&self) -> impl Iterator<Item = (&'a Reference, &MachineError)> {
        self.each().filter_map(|(reference, trial)| match trial {
            ReferenceRun::Skipped(why) => Some((reference, why)),
            _ => None,
        })
    }

    pub fn lacks_known_good(&self) -> Option<String> {
        let id = &self.case.id;
        self.case.references.iter().all(|r| !r.role.is_known_good()).then(|| {
            format!("{id} has no known-good code to confirm its fixtures; add reference/{id}/fixed.<ext>")
        })
    }

    /// The known-bad file whose outputs a failing submission reproduces.
    pub fn matched(
        &self,
        code: &Code,
        own: &Evaluation,
        selection: Selection,
    ) -> Option<&'a Reference> {
        if own.rejection.is_some() || own.verdict() == Verdict::Pass {
            return None;
        }
        // Two crashes are no evidence of one mistake.
        let has_outputs =
            own.outcomes().any(|o| matches!(o, Outcome::Passed | Outcome::Wrong { .. }));
        let same_hidden = |theirs: &Evaluation| {
            own.hidden
                .iter()
                .map(Outcome::behaviour)
                .eq(theirs.hidden.iter().map(Outcome::behaviour))
        };
        let alike = self.known_bad().filter(|(reference, theirs)| {
            let chosen =
                self.case.visible.iter().zip(&theirs.visible).filter(|(f, _)| selection.has(f));
            (has_outputs || reference.code.sha256 == code.sha256)
                && chosen.map(|(_, o)| o.behaviour()).eq(own.visible.iter().map(Outcome::behaviour))
                && (!own.fails_only_hidden() || same_hidden(theirs))
        });
        alike.min_by_key(|(_, theirs)| !same_hidden(theirs)).map(|(reference, _)| reference)
    }

    /// The share of the way from the broken code to a pass, in fixtures passed. The broken code
    /// itself earns nothing, and a fixture that it passes counts against whoever fails that one.
    pub fn progress(&self, own: &Evaluation, selection: Selection) -> Option<f64> {
        let passed = |theirs: &Evaluation| {
            let visible = self
                .case
                .visible
                .iter()
                .zip(&theirs.visible)
                .filter(|(fixture, _)| selection.has(fixture));
            let hidden = theirs.hidden.iter().take(selection.hidden(self.case).len());
            visible
                .map(|(_, outcome)| outcome)
                .chain(hidden)
                .filter(|outcome| outcome.passed())
                .count()
        };
        let starters = self.known_bad().filter(|(reference, _)| reference.role == Role::Broken);
        let free = starters.map(|(_, theirs)| passed(theirs)).max()?;
        let earned = own.outcomes().filter(|outcome| outcome.passed()).count().saturating_sub(free);
        let to_earn = own.outcomes().count().checked_sub(free).filter(|&left| left > 0)?;
        Some(earned as f64 / to_earn as f64)
    }

    /// Fails if partial credit is due and cannot be counted, because no `broken` file can run here.
    pub fn check_scorable(&self, own: &Evaluation) -> Result<(), MachineError> {
        let passes_some = own.verdict() != Verdict::Pass && own.outcomes().any(Outcome::passed);
        let broken_ran = self.known_bad().any(|(file, _)| file.role == Role::Broken);
        if !self.case.contract.partial_credit || !passes_some || broken_ran {
            return Ok(());
        }
        match self.skipped().find(|(file, _)| file.role == Role::Broken) {
            Some((broken, why)) => {
                let what = format!("partial credit is counted from this file, but there is {why}");
                Err(MachineError(self.about(broken, &what)))
            }
            None => Ok(()),
        }
    }

    fn about(&self, reference: &Reference, what: &str) -> String {
        let what = what.replace(&reference.code.language.working_name(), &reference.file);
        format!("reference/{}/{}: {what}", self.case.id, reference.file)
    }

    fn first_failure(&self, evaluation: &Evaluation) -> Option<String> {
        if let Some(why) = &evaluation.rejection {
            return Some(why.message.clone());
        }
        let fixtures = self.case.visible.iter().chain(&self.case.hidden);
        let mut failed =
            fixtures.zip(evaluation.outcomes()).filter(|(_, outcome)| !outcome.passed());
        let (fixture, outcome) = failed.next()?;
        let (id, line) = (&self.case.id, fixture.line);
        let unrun = evaluation.outcomes().filter(|outcome| **outcome == Outcome::Unrun).count();
        let mut total = text::count(1 + failed.count() - unrun, "fixture");
        if unrun > 0 {
            total += &format!(" (and {unrun} not run, after two timeouts)");
        }
        Some(match evaluation.fails_only_hidden() {
            false => format!(
                "{total}, first at contracts/{id}/fixtures.jsonl:{line}: {}",
                outcome.detail(self.case, fixture)
            ),
            true => format!(
                "{total}, first at contracts/{id}/hidden.jsonl:{line}. The hidden fixtures no longer \
                 match the reference"
            ),
        })
    }
}
