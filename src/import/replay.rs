//! Trying a draft in a scratch suite: it must load, and its code should do what was recorded.

use std::collections::BTreeMap;

use super::draft::{CaseDraft, RecordedOutput, Recording};
use crate::engine::Engine;
use crate::error::{Doing, Error, MachineError};
use crate::judge::{Evaluation, Outcome, ReferenceRun, Rule, Verification};
use crate::limits::Limits;
use crate::suite::{Case, Fixture, FixturePolicy, Role, Suite, layout};
use crate::value::Value;
use crate::verdict::Verdict;
use crate::{files, text};

/// Runs the references of drafts.
pub struct Replayer<'a> {
    /// The engine, or why there is none. Without one, a draft is loaded but not run.
    pub engine: Result<&'a Engine, &'a Error>,
    /// The limits of the suite that the drafts are for.
    pub limits: Limits,
}

/// What one replay of a draft showed.
#[derive(Default)]
struct ReplayFindings {
    /// Each way in which a reference did not do what the record says.
    disagreements: Vec<String>,
    /// Each reason why `verify` would refuse the case.
    soundness_faults: Vec<String>,
    /// Why each reference that does not load does not.
    unrunnable: BTreeMap<Role, String>,
    /// Why this machine could not run a reference, if it could not.
    skipped: Option<String>,
}

impl ReplayFindings {
    fn problem_count(&self) -> usize {
        self.disagreements.len() + self.soundness_faults.len()
    }
}

impl Replayer<'_> {
    /// Runs the draft as the case `case_id`, and updates the draft by what that shows.
    ///
    /// The draft gains a warning for each problem, loses the references that do not load, and takes
    /// its fallback signature if that has fewer problems.
    pub fn replay(&self, draft: &mut CaseDraft, case_id: &str) -> Result<(), Error> {
        let mut findings = self.run(draft, case_id)?;
        if findings.problem_count() > 0
            && let Some(fallback) = draft.fallback_signature.take()
        {
            let preferred = std::mem::replace(&mut draft.signature, fallback);
            let with_fallback = self.run(draft, case_id)?;
            if with_fallback.problem_count() < findings.problem_count() {
                tracing::debug!(
                    case = case_id,
                    "took wider types, under which the code does better"
                );
                findings = with_fallback;
            } else {
                draft.signature = preferred;
            }
        }

        for (role, why) in findings.unrunnable {
            draft.references.remove(&role);
            draft.unrunnable.insert(role, why);
        }
        if let Some(why) = findings.skipped {
            draft.warnings.push(format!("the replay of its recorded outputs was skipped: {why}"));
        }
        draft.warnings.extend(findings.disagreements);
        for why in findings.soundness_faults {
            draft.warnings.push(format!("the case is unsound, and grade would refuse it: {why}"));
        }
        Ok(())
    }

    /// Runs every reference of the draft once.
    fn run(&self, draft: &CaseDraft, case_id: &str) -> Result<ReplayFindings, Error> {
        let mut case = load(draft, case_id).map_err(|error| match error {
            Error::Input(why) => Error::Input(format!("{}: not imported: {why}", draft.origin)),
            other => other,
        })?;
        case.contract.limits = self.limits;
        let mut runs = self.run_references(&case);
        let mut findings = ReplayFindings::default();
        for (reference, run) in case.references.iter().zip(&mut runs) {
            match run {
                ReferenceRun::Skipped(why) | ReferenceRun::Error(why) => {
                    findings.skipped = Some(why.to_string());
                }
                ReferenceRun::Ran(evaluation) => {
                    if let Some(cause) = failure_to_load(evaluation) {
                        let why = format!("it does not load: {cause}");
                        findings.unrunnable.insert(reference.role, why.clone());
                        // This reference will not be written, so it cannot make the case unsound.
                        *run = ReferenceRun::Skipped(MachineError(why));
                    } else if let Some(recording) = draft.recordings.get(&reference.role) {
                        let found = disagreements(&case, &reference.name, evaluation, recording);
                        findings.disagreements.extend(found);
                    }
                }
            }
        }
        findings.soundness_faults = Verification::new(&case, runs).faults();
        Ok(findings)
    }

    /// One run for each of the case's references, in their order.
    fn run_references(&self, case: &Case) -> Vec<ReferenceRun> {
        match self.engine {
            Ok(engine) => {
                let verifications = engine.verify(&[case], || ());
                verifications.into_iter().flat_map(|verification| verification.runs).collect()
            }
            Err(why) => case
                .references
                .iter()
                .map(|_| ReferenceRun::Skipped(MachineError(why.to_string())))
                .collect(),
        }
    }
}

/// Why code did not load. So too if it loaded only with a statement skipped, and then crashed.
fn failure_to_load(evaluation: &Evaluation) -> Option<&str> {
    match &evaluation.rejection {
        Some(rejection) => Some(last_line(&rejection.message)),
        None if evaluation.verdict() == Verdict::Crash => {
            Some(evaluation.remarks.notes.first()?.trim_end_matches('.'))
        }
        None => None,
    }
}

/// Refuses a draft whose known-good code fails. Known-bad code that proves nothing is taken out of it.
pub fn prove_sound(engine: &Engine, draft: &mut CaseDraft, case_id: &str) -> Result<(), Error> {
    let case = load(draft, case_id)?;
    for verification in engine.verify(&[&case], || ()) {
        if let Some(cause) = verification.error().or(verification.skipped().next().map(|it| it.1)) {
            return Err(cause.clone().into());
        }
        let mut faults = verification.faults();
        for (reference, evaluation) in verification.known_bad() {
            let why = match evaluation.verdict() {
                Verdict::Pass => "passes every fixture",
                verdict if !verdict.was_run() => "does not build",
                _ => continue,
            };
            // The faults of known-bad code are the last ones.
            faults.pop();
            draft.references.remove(&reference.role);
            draft
                .warnings
                .push(format!("its buggy solution {why}, so the case has no {}", reference.file));
        }
        if !faults.is_empty() {
            return Err(Error::Input(format!("its case would be unsound: {}", faults.join("; "))));
        }
    }
    Ok(())
}

/// Reads the draft's files as any command would, so that no record can leave a suite unreadable.
fn load(draft: &CaseDraft, case_id: &str) -> Result<Case, Error> {
    let scratch = tempfile::tempdir().doing("make a scratch folder")?;
    let mut suite_files = draft.files(case_id);
    suite_files.push((layout::CONFIG.to_owned(), String::new()));
    files::write_new(scratch.path(), &suite_files)?;
    match Suite::load(scratch.path(), FixturePolicy::Required) {
        Ok(mut suite) => Ok(suite.cases.remove(0)),
        Err(faults) => {
            let why = faults.to_string().replace(&format!("{}/", scratch.path().display()), "");
            Err(Error::Input(format!("{} makes no valid case: {why}", draft.id)))
        }
    }
}

/// Each way in which the run of the reference `name` differs from its recording.
fn disagreements(
    case: &Case,
    name: &str,
    evaluation: &Evaluation,
    recording: &Recording,
) -> Vec<String> {
    let variant = recording.variant;
    let replayed: Vec<(&Fixture, &Outcome)> = case
        .visible
        .iter()
        .zip(&evaluation.visible)
        .filter(|(fixture, _)| fixture.variant == variant)
        .collect();
    let mut messages = Vec::new();
    for (&(fixture, outcome), recorded) in replayed.iter().zip(&recording.outputs) {
        if let Some(how) = disagreement(case, fixture, outcome, recorded) {
            messages.push(format!(
                "the replay of {name} disagrees with the record on fixture {} of variant \
                 {variant}: {how}",
                fixture.index
            ));
        }
    }
    if recording.outputs.len() != replayed.len() {
        messages.push(format!(
            "the record has {} of {name} to replay, but variant {variant} has {}",
            text::count(recording.outputs.len(), "output"),
            text::count(replayed.len(), "fixture")
        ));
    }
    messages
}

/// How the outcome on one fixture differs from what was recorded, if it does.
fn disagreement(
    case: &Case,
    fixture: &Fixture,
    outcome: &Outcome,
    recorded: &RecordedOutput,
) -> Option<String> {
    let recorded_actual = brief(&recorded.actual);
    if matches!(outcome, Outcome::Failed(_) | Outcome::Unrun) {
        let detail = outcome.detail(case, fixture);
        return Some(format!(
            "it fails ({}), but {recorded_actual} was recorded",
            last_line(&detail)
        ));
    }
    let actual = outcome.result(case, fixture);
    if !reproduces(case, &actual, &recorded.actual) {
        return Some(format!("it gives {}, but {recorded_actual} was recorded", brief(&actual)));
    }
    if let Some(recorded_expected) = &recorded.expected
        && let Some(expected) = fixture.expected.value()
        && !reproduces(case, expected, recorded_expected)
    {
        return Some(format!(
            "the fixture expects {}, but {} was recorded as expected",
            brief(expected),
            brief(recorded_expected)
        ));
    }
    match recorded.passed {
        Some(true) if !outcome.passed() => {
            Some("it fails, but the record says that it passes".into())
        }
        Some(false) if outcome.passed() => {
            Some("it passes, but the record says that it fails".into())
        }
        _ => None,
    }
}

/// Whether a result equals a recorded one, once both are rounded.
fn reproduces(case: &Case, result: &Value, recorded: &Value) -> bool {
    let signature = &case.contract.signature;
    let rule = Rule::of(case);
    let recorded = signature.result_type().read("", recorded.clone()).unwrap_or(recorded.clone());
    // NaN equals nothing, but one that was recorded is reproduced by another.
    rule.differences(&rule.normalised(result.clone()), &rule.normalised(recorded)).iter().all(
        |difference| difference.actual == "\"NaN\"" && difference.expected == difference.actual,
    )
}

/// A value as a warning quotes it.
fn brief(value: &Value) -> String {
    text::shorten(&value.to_string(), 120).into_owned()
}

fn last_line(message: &str) -> &str {
    message.lines().next_back().unwrap_or_default().trim()
}
