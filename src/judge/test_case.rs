//! Cases, evaluations and verifications for unit tests, made from short texts. No code is run.

use std::fs;
use std::path::Path;

use super::evaluation::{Evaluation, Visibility};
use super::fixture_feedback::FAILURES_SHOWN;
use super::judged_call::JudgedCall;
use super::observation::Observation;
use super::selection::Selection;
use super::verification::{ReferenceRun, Verification};
use crate::code::{Code, Language};
use crate::error::MachineError;
use crate::submission::{Answer, Submission};
use crate::suite::{Case, FixturePolicy, Suite, layout};
use crate::value::Value;
use crate::verdict::{Failure, Verdict};

/// The id of every test case.
const ID: &str = "double";

/// The text of a case's files, from which [`TestCase::load`] makes a [`Case`].
#[derive(Default)]
pub struct TestCase {
    config: String,
    contract: String,
    visible: String,
    hidden: String,
    reference_files: Vec<String>,
}

impl TestCase {
    /// A case with this `contract.toml`, to which a statement is added. Its id is `double`.
    pub fn new(contract: &str) -> TestCase {
        TestCase { contract: format!("statement = 'A test.'\n{contract}"), ..TestCase::default() }
    }

    /// `solve(x) = 2x`, whose right results are `2 4 6 | 8 10`. The third visible fixture is variant
    /// 2, and `broken` has the hint "Multiply."
    pub fn doubling() -> TestCase {
        let contract = "args = [{ name = 'x', type = 'f64' }]\nreturns = 'f64'\n\
                        hints = { broken = 'Multiply.' }";
        let visible = r#"{"args": [1], "expected": 2}
                         {"args": [2], "expected": 4}
                         {"args": [3], "expected": 6, "variant": 2}"#;
        let hidden = r#"{"args": [4], "expected": 8}
                        {"args": [5], "expected": 10}"#;
        TestCase::new(contract).visible(visible).hidden(hidden)
    }

    /// Sets the text of `fixtures.jsonl`.
    pub fn visible(self, lines: &str) -> TestCase {
        TestCase { visible: lines.to_owned(), ..self }
    }

    /// Sets the text of `hidden.jsonl`.
    pub fn hidden(self, lines: &str) -> TestCase {
        TestCase { hidden: lines.to_owned(), ..self }
    }

    /// Gives the case references with these file names. Each holds its own name as its source.
    pub fn references(self, files: &[&str]) -> TestCase {
        TestCase { reference_files: files.iter().map(ToString::to_string).collect(), ..self }
    }

    pub fn with_partial_credit(self) -> TestCase {
        TestCase { config: "[scoring]\npartial_credit = true".to_owned(), ..self }
    }

    /// Writes the files to a scratch folder, and reads them as any command would.
    pub fn load(self) -> Case {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path();
        write(&root.join(layout::CONFIG), &self.config);
        write(&root.join(layout::contract(ID)), &self.contract);
        write(&root.join(layout::visible_fixtures(ID)), &self.visible);
        write(&root.join(layout::hidden_fixtures(ID)), &self.hidden);
        for file in &self.reference_files {
            write(&root.join(layout::reference(ID, file)), file);
        }
        Suite::load(root, FixturePolicy::Optional).unwrap().cases.remove(0)
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// What a call gave: `crash`, `timeout`, `unrun`, an error `status`, `raises:` and the names of
/// classes, or a result as JSON.
pub fn observation(word: &str) -> Observation {
    if let Some(names) = word.strip_prefix("raises:") {
        let classes = Some(names.split(',').map(str::to_owned).collect());
        let traceback = format!("Traceback (most recent call last):\n{names}");
        return Observation::Raised { classes, failure: Failure::new(Verdict::Crash, traceback) };
    }
    match word {
        "status" => Observation::Raised { classes: None, failure: failure(Verdict::Crash) },
        "crash" => Observation::Failed(failure(Verdict::Crash)),
        "timeout" => Observation::Failed(failure(Verdict::Timeout)),
        "unrun" => Observation::Unrun,
        result => Observation::Returned(json(result)),
    }
}

/// A failure with a message such as `crash in your-submission.py`.
fn failure(verdict: Verdict) -> Failure {
    Failure::new(verdict, format!("{verdict} in {}", Language::Python.working_name()))
}

/// The evaluation of code that gives these results on all of a case's fixtures.
///
/// `results` has an [`observation`] for each fixture, between spaces, with a `|` before the hidden
/// ones: `2 crash 6 | 8 10`. For code that is rejected, it is `compile_error` or `crash_on_load`.
pub fn evaluation(case: &Case, results: &str) -> Evaluation {
    evaluation_on(case, Selection::All, results)
}

/// As [`evaluation`], on the selected fixtures alone.
pub fn evaluation_on(case: &Case, selection: Selection, results: &str) -> Evaluation {
    match results {
        "compile_error" => return Evaluation::rejected(failure(Verdict::CompileError)),
        "crash_on_load" => return Evaluation::rejected(failure(Verdict::Crash)),
        _ => {}
    }
    let (visible, hidden) = results.split_once('|').unwrap_or((results, ""));
    let mut evaluation = Evaluation::keeping_hidden_failures(FAILURES_SHOWN);
    for (fixture, word) in selection.visible(case).zip(visible.split_whitespace()) {
        let call = JudgedCall::new(&fixture.args, &fixture.expected, observation(word));
        evaluation.add(case, Language::Python, Visibility::Visible, fixture, call);
    }
    for (fixture, word) in selection.hidden(case).iter().zip(hidden.split_whitespace()) {
        let call = JudgedCall::new(&fixture.args, &fixture.expected, observation(word));
        evaluation.add(case, Language::Python, Visibility::Hidden, fixture, call);
    }
    evaluation
}

/// The verification in which each reference gives these results, as [`evaluation`] reads them, or
/// is `skipped`, or meets an `error`. References are sorted: `fixed`, `broken`, `attempt`, the rest.
pub fn verification<'a>(case: &'a Case, results: &[&str]) -> Verification<'a> {
    assert_eq!(results.len(), case.references.len());
    let mut runs = Vec::new();
    for &results in results {
        runs.push(match results {
            "skipped" => ReferenceRun::Skipped(MachineError("no compiler".to_owned())),
            "error" => ReferenceRun::Error(MachineError("the disk is full".to_owned())),
            _ => ReferenceRun::Ran(evaluation(case, results)),
        });
    }
    Verification::new(case, runs)
}

/// The file `mine.py`, which `ada` handed in for the case.
pub fn submission(case: &Case) -> Submission {
    let answer = Answer::Code(Code::new(Language::Python, b"def solve(x): pass"));
    Submission {
        file: Some("week1/mine.py".to_owned()),
        ..Submission::new("ada", &case.id, answer)
    }
}
