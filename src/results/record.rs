//! A line of `results.jsonl`. Its fields are public: `docs/results.md` describes each.

use serde::{Deserialize, Serialize};

use crate::code::Language;
use crate::judge::{Count, Evaluation, Selection, Verification};
use crate::limits::Limits;
use crate::submission::{ReplyInfo, Submission};
use crate::suite::Case;
use crate::text;
use crate::value::Value;
use crate::verdict::Verdict;

/// The version of the results' format.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub submitter: String,
    pub name: Option<String>,
    pub case: String,
    pub sample: usize,
    pub language: Option<Language>,
    pub sha256: Option<String>,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub visible: Count,
    pub hidden: Count,
    pub matches: Option<String>,
    pub message: String,
    pub hint: Option<String>,
    /// Sentences for the submitter, whatever the verdict.
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default)]
    pub near_miss: bool,
    #[serde(default)]
    pub hidden_only: bool,
    pub fingerprint: Option<String>,
    pub file: Option<String>,
    #[serde(default)]
    pub late: bool,
    #[serde(flatten)]
    pub reply: Option<ReplyInfo>,
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub case_sha256: String,
    pub limits: Option<Limits>,
    pub toolchain: Option<String>,
    #[serde(default)]
    pub protections: Vec<String>,
    #[serde(default)]
    pub grader: String,
}

impl Record {
    /// The same for the records of one case that went wrong in the same way. None if this one did not.
    pub fn mistake(&self) -> Option<String> {
        let way = self
            .matches
            .as_ref()
            .or(self.fingerprint.as_ref().filter(|_| self.verdict == Verdict::Wrong));
        (self.verdict != Verdict::Pass)
            .then(|| way.map_or(self.verdict.to_string(), |way| format!("={way}")))
    }

    /// The record of a submission that was not run.
    pub fn unrun(
        submission: &Submission,
        case: &Case,
        selection: Selection,
        verdict: Verdict,
        message: &str,
    ) -> Record {
        let code = submission.code();
        Record {
            format: FORMAT,
            submitter: submission.submitter.clone(),
            case: case.id.clone(),
            sample: submission.sample,
            language: code.map(|code| code.language),
            sha256: code.map(|code| code.sha256.clone()),
            verdict,
            score: (verdict != Verdict::Error).then_some(f64::from(verdict == Verdict::Pass)),
            visible: Count { passed: 0, total: selection.visible(case).count() },
            hidden: Count { passed: 0, total: selection.hidden(case).len() },
            matches: None,
            message: text::inert(message).into_owned(),
            hint: None,
            notes: Vec::new(),
            near_miss: false,
            hidden_only: false,
            fingerprint: None,
            name: submission.name.clone(),
            file: submission.file.clone(),
            late: submission.late,
            reply: submission.reply.clone(),
            group: case.group().to_owned(),
            case_sha256: case.sha256.clone(),
            limits: Some(case.contract.limits),
            toolchain: None,
            protections: Vec::new(),
            grader: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    pub fn of(
        submission: &Submission,
        verification: &Verification,
        selection: Selection,
        evaluation: &Evaluation,
    ) -> Record {
        let case = verification.case;
        let message = submission.with_own_file_name(&message(case, selection, evaluation));
        let record = Record::unrun(submission, case, selection, evaluation.verdict(), &message);
        let matched =
            submission.code().and_then(|code| verification.matched(code, evaluation, selection));
        let partial =
            case.contract.partial_credit.then(|| verification.progress(evaluation, selection));
        let mut notes = Vec::new();
        for warning in &evaluation.warnings {
            let note = format!("The compiler says: {}", submission.with_own_file_name(warning));
            notes.push(text::inert(&note).into_owned());
        }
        Record {
            notes,
            score: partial.flatten().or(record.score),
            visible: Count::of(&evaluation.visible, record.visible.total),
            hidden: Count::of(&evaluation.hidden, record.hidden.total),
            matches: matched.map(|reference| reference.name.clone()),
            hint: matched.and_then(|reference| case.contract.hints.get(&reference.name).cloned()),
            near_miss: evaluation.near_miss(),
            hidden_only: evaluation.fails_only_hidden(),
            fingerprint: evaluation.fingerprint(),
            ..record
        }
    }
}

fn message(case: &Case, selection: Selection, evaluation: &Evaluation) -> String {
    if let Some(why) = &evaluation.rejection {
        return why.message.clone();
    }
    let mut results = selection.visible(case).zip(&evaluation.visible);
    let mut message = match results.find(|(_, outcome)| !outcome.passed()) {
        Some((fixture, outcome)) => {
            let args = Value::List(fixture.args.clone()).to_string();
            let (variant, index, args) =
                (fixture.variant, fixture.index, text::shorten(&args, 200));
            format!(
                "variant {variant}, fixture {index}, args {args}: {}",
                outcome.detail(case, fixture)
            )
        }
        None if evaluation.fails_only_hidden() => {
            let Count { passed, total } = Count::of(&evaluation.hidden, evaluation.hidden.len());
            format!(
                "passes every visible fixture, but fails {} of the {total} hidden ones",
                total - passed
            )
        }
        None => "every fixture passed".to_owned(),
    };
    if evaluation.near_miss() {
        message += ". A near miss: no value is off by more than one in the sixth decimal";
    }
    message
}
