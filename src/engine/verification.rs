//! Running the references of some cases, to learn whether each case is sound.

use super::evaluator::{Candidate, Engine};
use super::fixture_set::{FixtureSet, FixtureSets, Stop};
use super::scheduler::{Arrival, BatchKey, Scheduler};
use crate::error::MachineError;
use crate::judge::{Evaluation, ReferenceRun, Selection, Verification};
use crate::pool;
use crate::suite::{Case, Reference};
use crate::verdict::Verdict;

/// A reference that is to be run.
struct PendingReference<'a> {
    /// Its place among the references of all the cases.
    place: usize,
    reference: &'a Reference,
    fixtures: &'a FixtureSet<'a>,
}

impl Engine {
    /// Runs every reference of each case on all of its fixtures. `tick` is called after each reference.
    pub fn verify<'a>(&self, cases: &[&'a Case], tick: impl Fn() + Sync) -> Vec<Verification<'a>> {
        let mut verified: Vec<Verification> =
            cases.iter().map(|case| self.verify_checker(case)).collect();
        let mut to_run: Vec<&mut Verification> = verified.iter_mut().collect();
        to_run.retain(|it| it.checker_fault.is_none() && it.runs.is_empty());
        let shared = FixtureSets::new(Selection::All, Stop::AtTheEnd);
        let sets: Vec<FixtureSet> = to_run.iter().map(|it| shared.of(it.case)).collect();
        let mut pending = Vec::new();
        for fixtures in &sets {
            for reference in &fixtures.case.references {
                pending.push(PendingReference { place: pending.len(), reference, fixtures });
            }
        }
        let mut runs = self.run_references(pending, tick).into_iter();
        for verification in to_run {
            verification.runs = runs.by_ref().take(verification.case.references.len()).collect();
        }
        verified
    }

    /// Tries a case's checker. If that cannot be run, neither can any reference be judged.
    fn verify_checker<'a>(&self, case: &'a Case) -> Verification<'a> {
        match self.checker(case).fault(|_| true) {
            Ok(checker_fault) => Verification { case, runs: Vec::new(), checker_fault },
            Err(cause) => {
                let count = case.references.len().max(1);
                Verification::new(
                    case,
                    (0..count).map(|_| ReferenceRun::Error(cause.clone())).collect(),
                )
            }
        }
    }

    /// What came of each reference, in their order.
    fn run_references(
        &self,
        pending: Vec<PendingReference>,
        tick: impl Fn() + Sync,
    ) -> Vec<ReferenceRun> {
        let count = pending.len();
        // The references are one author's, so they may be compiled together.
        let units =
            Scheduler::new(pending.into_iter().map(Arrival::Item), count, self.jobs, |it| {
                BatchKey::of("", &it.reference.code)
            });
        let mut runs = Vec::new();
        pool::each(
            self.jobs,
            units,
            |unit, hand_over| {
                let candidates = unit
                    .iter()
                    .map(|it| Candidate { fixtures: it.fixtures, code: it.reference.code.clone() });
                let mut evaluations = self.evaluate_together(candidates.collect());
                for PendingReference { place, reference, fixtures } in &unit {
                    let (case, file) = (&fixtures.case.id, &reference.file);
                    let _span = tracing::debug_span!("reference", case, file).entered();
                    let mut evaluated = evaluations.next().expect("each candidate is evaluated");
                    // A file may be known bad only because it uses what the case forbids.
                    if let Ok(evaluation) = &mut evaluated
                        && !reference.role.is_known_good()
                        && evaluation.verdict() == Verdict::Pass
                    {
                        evaluation.apply_forbid(fixtures.case, &reference.code);
                    }
                    hand_over((*place, self.reference_run(reference, evaluated)));
                    tick();
                }
            },
            pool::in_order(|run| runs.push(run)),
        );
        runs
    }

    fn reference_run(
        &self,
        reference: &Reference,
        evaluated: Result<Evaluation, MachineError>,
    ) -> ReferenceRun {
        if let Err(absent) = self.toolchains.get(reference.code.language) {
            return ReferenceRun::Skipped(absent);
        }
        match evaluated {
            Ok(evaluation) => ReferenceRun::Ran(evaluation),
            Err(cause) => ReferenceRun::Error(cause),
        }
    }
}
