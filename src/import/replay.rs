//! Trying a draft in a scratch suite: it must load, and its code should do what was recorded.

use super::Draft;
use super::record::{Implementation, Row, Stage};
use crate::engine::Engine;
use crate::error::{Doing, Error, MachineError};
use crate::judge::{Evaluation, Outcome, ReferenceRun, Verification, differences, rounded};
use crate::limits::Limits;
use crate::suite::{Case, Fixture, FixturePolicy, Suite};
use crate::value::Value;
use crate::{files, text};

#[derive(Default)]
struct Findings {
    disagreements: Vec<String>,
    unsound: Vec<String>,
    unrunnable: Vec<(Stage, String)>,
    skipped: Option<String>,
}

impl Findings {
    fn troubles(&self) -> usize {
        self.disagreements.len() + self.unsound.len()
    }
}

impl Draft {
    /// Adds a warning for each disagreement, and drops the references that do not load.
    pub(super) fn replay(
        &mut self,
        case: &str,
        limits: Limits,
        engine: &Result<Engine, Error>,
    ) -> Result<(), Error> {
        let mut findings = self.findings(case, limits, engine)?;
        // Code that changes or joins its lists fails on tuples, and only running it shows that.
        if let Some(wider) = self.keeping_lists().filter(|_| findings.troubles() > 0) {
            let narrow = std::mem::replace(&mut self.signature, wider);
            match self.findings(case, limits, engine)? {
                better if better.troubles() < findings.troubles() => findings = better,
                _ => self.signature = narrow,
            }
        }
        for (stage, why) in findings.unrunnable {
            self.references.remove(&stage);
            self.unrunnable.insert(stage, why);
        }
        let skipped = |why| format!("the replay of its recorded outputs was skipped: {why}");
        let unsound = |why| format!("the case is unsound, and grade would refuse it: {why}");
        self.warnings.extend(findings.skipped.map(skipped));
        self.warnings.extend(findings.disagreements);
        self.warnings.extend(findings.unsound.into_iter().map(unsound));
        Ok(())
    }

    fn findings(
        &self,
        id: &str,
        limits: Limits,
        engine: &Result<Engine, Error>,
    ) -> Result<Findings, Error> {
        let mut case = self.load(id)?;
        case.contract.limits = limits;
        let mut findings = Findings::default();
        let runs = match engine {
            Ok(engine) => engine.verify(&[&case], || ()).into_iter().flat_map(|v| v.runs).collect(),
            Err(why) => {
                let skipped = |_| ReferenceRun::Skipped(MachineError(why.to_string()));
                case.references.iter().map(skipped).collect()
            }
        };
        let mut verification = Verification { case: &case, runs };
        for (reference, trial) in case.references.iter().zip(&mut verification.runs) {
            let mut all = self.record.implementations.iter();
            let Some(found) = all.find(|found| found.stage.name() == reference.name) else {
                continue;
            };
            match trial {
                ReferenceRun::Skipped(why) | ReferenceRun::Error(why) => {
                    findings.skipped = Some(why.to_string())
                }
                ReferenceRun::Ran(Evaluation { rejection: Some(why), .. }) => {
                    let why = format!("it does not load: {}", last_line(&why.message));
                    findings.unrunnable.push((found.stage, why.clone()));
                    // It will not be written, so it cannot make the case unsound.
                    *trial = ReferenceRun::Skipped(MachineError(why));
                }
                ReferenceRun::Ran(ran) => {
                    findings.disagreements.extend(self.compare(&case, found, ran))
                }
            }
        }
        findings.unsound = verification.faults();
        Ok(findings)
    }

    /// Reads the case as any command would, so that no record can leave a suite unreadable.
    fn load(&self, id: &str) -> Result<Case, Error> {
        let scratch = tempfile::tempdir().doing("make a scratch folder")?;
        let mut all = self.files(id);
        all.push(("grader.toml".to_owned(), String::new()));
        files::write_new(scratch.path(), &all)?;
        let refuse = |why: Error| {
            let why = why.to_string().replace(&format!("{}/", scratch.path().display()), "");
            let (origin, id) = (&self.origin, self.id());
            Error::Input(format!("{origin}: not imported: {id} makes no valid case: {why}"))
        };
        Ok(Suite::load(scratch.path(), FixturePolicy::Required).map_err(refuse)?.cases.remove(0))
    }

    fn compare(&self, case: &Case, found: &Implementation, ran: &Evaluation) -> Vec<String> {
        let (stage, variant) = (found.stage.name(), self.script.variant);
        let own = case.visible.iter().zip(&ran.visible).filter(|(f, _)| f.variant == variant);
        let (rows, fixtures) = (found.rows.len(), own.clone().count());
        let disagreement = |((fixture, outcome), row): ((&Fixture, _), _)| {
            Some(format!(
                "the replay of {stage} disagrees with the record on fixture {} of variant \
                 {variant}: {}",
                fixture.index,
                difference(case, fixture, outcome, row)?
            ))
        };
        let mut all: Vec<String> = own.zip(&found.rows).filter_map(disagreement).collect();
        if rows != fixtures {
            all.push(format!(
                "the record has {} of {stage} to replay, but variant {variant} has {}",
                text::count(rows, "output"),
                text::count(fixtures, "fixture")
            ));
        }
        all
    }
}

fn difference(case: &Case, fixture: &Fixture, outcome: &Outcome, row: &Row) -> Option<String> {
    let signature = &case.contract.signature;
    let same = |ours: &Value, recorded: &Value| {
        let typed = signature.result_type().read("", recorded.clone());
        let (ours, recorded) = (rounded(ours.clone()), rounded(typed.unwrap_or(recorded.clone())));
        // NaN equals nothing, but one that was recorded is reproduced by another.
        differences(&signature.returns, &ours, &recorded)
            .iter()
            .all(|d| d.actual == "\"NaN\"" && d.expected == d.actual)
    };
    let brief = |value: &Value| text::shorten(&value.to_string(), 120).into_owned();
    let (actual, recorded) = (outcome.actual(fixture), brief(&row.actual));
    let other_expected = row.expected.as_ref().filter(|theirs| !same(&fixture.expected, theirs));
    if matches!(outcome, Outcome::Failed(_) | Outcome::Unrun) {
        Some(format!(
            "it fails ({}), but {recorded} was recorded",
            last_line(&outcome.detail(case, fixture))
        ))
    } else if !same(&actual, &row.actual) {
        Some(format!("it gives {}, but {recorded} was recorded", brief(&actual)))
    } else if let Some(theirs) = other_expected {
        let (ours, theirs) = (brief(&fixture.expected), brief(theirs));
        Some(format!("the fixture expects {ours}, but {theirs} was recorded as expected"))
    } else {
        let words = |passed| if passed { "passes" } else { "fails" };
        let theirs = row.passed.filter(|&passed| passed != outcome.passed())?;
        Some(format!("it {}, but the record says that it {}", words(!theirs), words(theirs)))
    }
}

fn last_line(message: &str) -> &str {
    message.lines().next_back().unwrap_or_default().trim()
}
