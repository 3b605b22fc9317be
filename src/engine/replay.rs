//! Running a person's code again, to find what it printed during each fixture and where it crashed.
//!
//! A graded run sends all of its calls at once, so it cannot tell which call printed what. A replay
//! makes them one at a time, in the same order, since code may keep state. It has workers of its own,
//! which are sent no hidden fixture, and it changes no verdict.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluator::Engine;
use super::fixture_set::FixtureSet;
use super::ladder::{Job, Work};
use crate::build::{Built, Route};
use crate::code::Code;
use crate::error::MachineError;
use crate::judge::{Evaluation, FixtureFeedback, Observation, Outcome, Trace, excerpt};
use crate::language;
use crate::run::{Calls, LoneCall, RunSettings, Solver};
use crate::verdict::{Remarks, SolverError, Verdict};

/// The traces of some visible fixtures, each under its place among the outcomes.
type Traces = BTreeMap<usize, Trace>;

/// One replay of some code.
struct Replay<'a> {
    fixtures: &'a FixtureSet<'a>,
    code: &'a Code,
    evaluation: &'a Evaluation,
    /// The places of the fixtures that are to get a trace.
    wanted: BTreeSet<usize>,
}

impl Engine {
    /// Gives the evaluation of `code` a trace for each fixture that its submitter will be shown.
    ///
    /// If the replay fails, the evaluation is left as it is.
    pub fn add_traces(&self, fixtures: &FixtureSet, code: &Code, evaluation: &mut Evaluation) {
        let FixtureSet { case, selection, .. } = *fixtures;
        let mut wanted = BTreeSet::new();
        if self.traces_every_fixture {
            wanted.extend(0..evaluation.visible.len());
        } else {
            let failures = FixtureFeedback::first_failures(case, selection, evaluation);
            wanted.extend(failures.iter().map(|failed| failed.place));
        }
        let replay = Replay { fixtures, code, evaluation, wanted };
        if !replay.could_find_something() {
            return;
        }
        let subject = format!("traces of {:?}", replay.wanted);
        match self.remembered(fixtures, code, &subject, || self.replay(&replay)) {
            Ok(traces) => evaluation.traces = traces,
            Err(cause) => tracing::debug!(?cause, "the code could not be replayed"),
        }
    }

    fn replay(&self, replay: &Replay) -> Result<Traces, SolverError> {
        let is_traced = replay.needs_a_traced_worker();
        tracing::debug!(is_traced, "replaying the visible fixtures, for what each printed");
        let settings = RunSettings { is_traced, ..RunSettings::of(&replay.fixtures.case.contract) };
        let quickest = if is_traced { Route::Full } else { Route::Shortcut };
        let job = Job { code: replay.code, settings, quickest };
        let work: Work<BTreeMap<usize, LoneCall>> = &|solver| replay.run(solver);
        let ran = self.ladder.climb(job, Built::TryNextRoute, work, &mut Remarks::default())?;

        let call_sites = ran.result.values().flat_map(|call| call.call_sites.iter().copied());
        let lines = self.ladder.lines_at(job, &ran.artifact, &call_sites.collect())?;
        let mut traces = Traces::new();
        for (place, call) in ran.result {
            if let Some(trace) = trace(&replay.evaluation.visible[place], call, &lines) {
                traces.insert(place, trace);
            }
        }
        Ok(traces)
    }
}

impl Replay<'_> {
    /// Most code prints nothing, and its crashes say where they were. It is spared a replay.
    fn could_find_something(&self) -> bool {
        if self.wanted.is_empty() {
            return false;
        }
        // Many panics can fill the room for output before the code has printed anything.
        let may_have_more =
            self.evaluation.printed.ends_with('…') && language::may_print(self.code);
        may_have_more || self.needs_a_traced_worker() || !self.evaluation.own_output().is_empty()
    }

    /// Whether a wanted fixture may have left output in a buffer, or has a crash to locate.
    fn needs_a_traced_worker(&self) -> bool {
        let mut has_ended_abruptly = false;
        for &place in &self.wanted {
            let Outcome::Failed(failure) = &self.evaluation.visible[place] else { continue };
            if failure.verdict == Verdict::Wrong || failure.is_a_runtimes_report() {
                continue;
            }
            if failure.verdict == Verdict::Crash
                && language::of(self.code.language).has_line_tables()
            {
                return true;
            }
            has_ended_abruptly = true;
        }
        (has_ended_abruptly && language::may_print(self.code))
            || language::may_buffer_its_output(self.code)
    }

    /// Makes the calls up to the last wanted one, and gives what came of those that are wanted.
    fn run(&self, solver: &mut Solver) -> Result<BTreeMap<usize, LoneCall>, MachineError> {
        let FixtureSet { case, selection, .. } = *self.fixtures;
        let count = self.wanted.last().map_or(0, |last| last + 1);
        let mut made = BTreeMap::new();
        for (place, fixture) in selection.visible(case).take(count).enumerate() {
            let is_wanted = self.wanted.contains(&place);
            let outcome = &self.evaluation.visible[place];
            if *outcome == Outcome::Unrun {
                break;
            }
            if outcome.verdict() == Verdict::Timeout && !is_wanted {
                // All that this call did for the later ones was to end its worker.
                solver.end_worker();
                continue;
            }
            let calls = Calls::new(&case.contract.signature, [fixture.args.as_slice()]);
            let call = solver.call_alone(&calls)?;
            if is_wanted {
                made.insert(place, call);
            }
        }
        Ok(made)
    }
}

/// The trace of a replayed call. There is none if the call went otherwise than in the graded run.
///
/// `lines` has the submitter's line for each call site that is in their code.
fn trace(graded: &Outcome, call: LoneCall, lines: &BTreeMap<u64, String>) -> Option<Trace> {
    let failure = match call.seen {
        Observation::Returned(_) if graded.returned() => {
            return Some(Trace { printed: excerpt(&call.printed, &[]), crash: None });
        }
        Observation::Returned(_) | Observation::Unrun => return None,
        Observation::Failed(failure) | Observation::Raised { failure, .. } => failure,
    };
    // Unbuffered printing is slow, and what was printed before a timeout is still the start of it all.
    // A pass may be by an error that the fixture expects.
    let is_alike = failure.verdict == graded.verdict();
    if !is_alike && failure.verdict != Verdict::Timeout && !graded.passed() {
        return None;
    }
    let printed = excerpt(&call.printed, &[&failure.message]);
    if !is_alike || failure.verdict != Verdict::Crash {
        return Some(Trace { printed, crash: None });
    }
    let mut message = failure.message;
    if let Some(line) = call.call_sites.iter().find_map(|address| lines.get(address)) {
        message += &format!("\nat {line}");
    }
    Some(Trace { printed, crash: Some(message) })
}
