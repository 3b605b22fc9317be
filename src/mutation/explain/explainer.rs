//! Explaining the wrong answers of a run, with each case's reference built only once.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::counterexample::{self, FailingInput, Search};
use super::reference::PreparedReference;
use super::repair;
use super::wrong_answer::WrongAnswer;
use crate::code::Code;
use crate::engine::{Engine, FixtureSet};
use crate::error::Error;
use crate::judge::{Evaluation, Selection};
use crate::mutation::mutants::LineEdit;
use crate::suite::Case;
use crate::verdict::Verdict;
use crate::{digest, text};

/// How many cases keep their prepared reference at a time, since each holds open files.
const REFERENCES_KEPT: usize = 32;

const NO_REFERENCE: &str =
    "No small failing input is shown, since the case has no reference to give its expected result.";
const PASSES_ALONE: &str = "No small failing input is shown, since those that were tried pass when \
                            they are the only call. The code may keep something from one call to the next.";
const SEARCH_FAILED: &str = "The grader could not search for an explanation. The verdict stands.";

/// What was found for one wrong answer. It is cached, so it calls the code by its working name.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub counterexample: Option<FailingInput>,
    pub repair: Option<LineEdit>,
    /// What the submitter is told. Of the repair, that is only its line.
    pub notes: Vec<String>,
    /// Why a person should look at the verdict, if the search gave a reason.
    pub for_a_person: Option<String>,
}

/// A case's prepared reference, or why it has none. It is made by whichever thread needs it first.
type SharedReference<'a> = Arc<OnceLock<Result<PreparedReference<'a>, String>>>;

pub struct Explainer<'a> {
    engine: &'a Engine,
    /// By the case's id, with the one that was last used last.
    references: Mutex<VecDeque<(&'a str, SharedReference<'a>)>>,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'a> Explainer<'a> {
    pub fn new(engine: &'a Engine) -> Explainer<'a> {
        Explainer { engine, references: Mutex::default(), warnings: Mutex::default() }
    }

    /// Explains code that has this evaluation. Nothing is found for a pass, or for code that never ran.
    pub fn explain(
        &self,
        case: &'a Case,
        selection: Selection,
        code: &Code,
        evaluation: &Evaluation,
    ) -> Findings {
        if evaluation.verdict() == Verdict::Pass || evaluation.rejection.is_some() {
            return Findings::default();
        }
        if !has_a_reference(case) {
            self.warn(format!(
                "{} has no known-good code, so it gives no counterexamples",
                case.id
            ));
        }
        let fixtures = &FixtureSet::for_submissions(case, selection);
        let answer =
            WrongAnswer { engine: self.engine, case, selection, fixtures, code, evaluation };
        match self.engine.remembered(fixtures, code, &subject(answer), || self.search(case, answer))
        {
            Ok(findings) => findings,
            Err(cause) => {
                let cause = cause.to_string();
                self.warn(format!("{}: --explain failed: {}", case.id, text::shorten(&cause, 500)));
                Findings { notes: vec![SEARCH_FAILED.to_owned()], ..Findings::default() }
            }
        }
    }

    /// What the user should be told of the cases that could not be explained in full.
    pub fn warnings(&self) -> BTreeSet<String> {
        self.warnings.lock().map(|warnings| warnings.clone()).unwrap_or_default()
    }

    fn warn(&self, warning: String) {
        if let Ok(mut warnings) = self.warnings.lock() {
            warnings.insert(warning);
        }
    }

    fn search(&self, case: &'a Case, answer: WrongAnswer) -> Result<Findings, Error> {
        tracing::debug!("searching for an explanation");
        let mut findings = Findings::default();
        let mut further_inputs = Vec::new();
        if has_a_reference(case) {
            let shared = self.reference_of(case);
            let reference = shared.get_or_init(|| {
                PreparedReference::of(self.engine, case).map_err(|why| why.to_string())
            });
            let reference = reference.as_ref().map_err(|why| Error::Input(why.clone()))?;
            match counterexample::find(answer, reference)? {
                Search::Found(found) => {
                    findings.notes.push(format!("A small input that fails: {}", found.words));
                    findings.counterexample = Some(found.shown);
                    further_inputs.push(found.input);
                }
                Search::PassesAlone => findings.notes.push(PASSES_ALONE.to_owned()),
                Search::OnlyInvalidFixtures(condition) => {
                    findings.for_a_person = Some(format!(
                        "it fails a fixture that breaks the contract's {condition}, and no valid \
                         input that --explain tried. Check that fixture"
                    ));
                }
            }
            further_inputs.extend_from_slice(&reference.drawn);
        } else {
            findings.notes.push(NO_REFERENCE.to_owned());
        }
        findings.repair = repair::find(answer, &further_inputs)?;
        if let Some(LineEdit { line, .. }) = &findings.repair {
            let file = answer.code.language.working_name();
            findings
                .notes
                .push(format!("One small change at line {line} of {file} passes every fixture."));
        }
        Ok(findings)
    }

    fn reference_of(&self, case: &'a Case) -> SharedReference<'a> {
        let Ok(mut references) = self.references.lock() else { return SharedReference::default() };
        let place = references.iter().position(|(id, _)| *id == case.id);
        let (_, shared) = place.and_then(|place| references.remove(place)).unwrap_or_default();
        references.push_back((&case.id, shared.clone()));
        if references.len() > REFERENCES_KEPT {
            references.pop_front();
        }
        shared
    }
}

fn has_a_reference(case: &Case) -> bool {
    case.references.iter().any(|reference| reference.role.is_known_good())
}

/// A hash of all that findings depend on, beyond what an evaluation does.
fn subject(answer: WrongAnswer) -> String {
    let WrongAnswer { case, evaluation, .. } = answer;
    let mut parts = vec![format!("findings {:?} {}", case.contract, evaluation.stopped_early)];
    for reference in &case.references {
        parts.push(format!("{} {}", reference.file, reference.code.sha256));
    }
    digest::sha256_of_parts(parts)
}
