//! A record: the result of one submission for one case, and a line of `results.jsonl`.

use serde::{Deserialize, Serialize};

use super::adjustments::Adjustment;
use super::credit;
use crate::code::Language;
use crate::judge::{Audience, Count, Evaluation, Feedback, FullResult, Selection, Verification};
use crate::limits::Limits;
use crate::mutation::LineEdit;
use crate::mutation::explain::{FailingInput, Findings};
use crate::submission::{ReplyInfo, Submission};
use crate::suite::{Case, Precision};
use crate::text;
use crate::verdict::Verdict;

/// The version of the results' format.
pub const FORMAT: u32 = 1;

/// The result of one submission for one case. Users read these fields, and `docs/results.md`
/// describes each.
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
    /// How the points differ from what `score` would earn, if they do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Adjustment>,
    pub visible: Count,
    pub hidden: Count,
    pub matches: Option<String>,
    pub message: String,
    pub hint: Option<String>,
    /// Sentences for the submitter, whatever the verdict.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Why a person should look at the verdict. These are not for the submitter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs_a_person: Vec<String>,
    #[serde(default)]
    pub near_miss: bool,
    #[serde(default)]
    pub hidden_only: bool,
    /// Where only hidden fixtures fail, the line of the first that does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_line: Option<usize>,
    pub fingerprint: Option<String>,
    /// With `--explain`, a smallest input that the code fails.
    #[serde(default)]
    pub counterexample: Option<FailingInput>,
    /// With `--explain`, an edit that passes every fixture. It is not for the submitter.
    #[serde(default)]
    pub repair: Option<LineEdit>,
    pub file: Option<String>,
    #[serde(default)]
    pub late: bool,
    #[serde(flatten)]
    pub reply: Option<ReplyInfo>,
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub case_sha256: String,
    /// How the case compares floats, which is not written if it is the default. Reports are made from
    /// records alone, and word a near miss by it.
    #[serde(default, skip_serializing_if = "Precision::is_default")]
    pub precision: Precision,
    pub limits: Option<Limits>,
    pub toolchain: Option<String>,
    #[serde(default)]
    pub protections: Vec<String>,
    #[serde(default)]
    pub grader: String,
}

impl Record {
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
            name: submission.name.clone(),
            case: case.id.clone(),
            sample: submission.sample,
            language: code.map(|code| code.language),
            sha256: code.map(|code| code.sha256.clone()),
            verdict,
            score: credit::all_or_nothing(verdict),
            adjustment: None,
            visible: Count { passed: 0, total: selection.visible(case).count() },
            hidden: Count { passed: 0, total: selection.hidden(case).len() },
            matches: None,
            message: text::inert(message).into_owned(),
            hint: None,
            notes: submission.notes.iter().map(|note| text::inert_line(note)).collect(),
            needs_a_person: Vec::new(),
            near_miss: false,
            hidden_only: false,
            hidden_line: None,
            fingerprint: None,
            counterexample: None,
            repair: None,
            file: submission.file.clone(),
            late: submission.late,
            reply: submission.reply.clone(),
            group: case.group().to_owned(),
            case_sha256: case.sha256.clone(),
            precision: case.contract.compare.precision,
            limits: Some(case.contract.limits),
            toolchain: None,
            protections: Vec::new(),
            grader: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    /// The record of a submission that was evaluated on the fixtures of `selection`.
    pub fn of(
        submission: &Submission,
        verification: &Verification,
        selection: Selection,
        evaluation: &Evaluation,
    ) -> Record {
        let case = verification.case;
        let message = Feedback::message(case, selection, evaluation);
        let names_a_limit = submission.limit_behind(&message).is_some();
        let mut message = submission.with_own_file_name(&message);
        // Python skips an import that fails, so only a remark names the file that a crash is owed to.
        let mut remarks = evaluation.remarks.notes.iter().chain(&evaluation.remarks.for_a_person);
        if evaluation.verdict() == Verdict::Crash
            && !names_a_limit
            && let Some(limit) = remarks.find_map(|remark| submission.limit_behind(remark))
        {
            message += &format!("\n{limit}");
        }
        let mut record = Record::unrun(submission, case, selection, evaluation.verdict(), &message);
        record.score = credit::score(verification, evaluation, selection);
        record.visible = Count::of(&evaluation.visible, record.visible.total);
        record.hidden = Count::of(&evaluation.hidden, record.hidden.total);
        record.near_miss = evaluation.near_miss();
        record.hidden_only = evaluation.fails_only_hidden();
        if record.hidden_only {
            let first = evaluation.hidden.iter().position(|outcome| !outcome.passed());
            record.hidden_line = first.map(|index| case.hidden[index].line);
        }
        record.fingerprint = evaluation.fingerprint();
        if let Some(code) = submission.code()
            && let Some(known_bad) = verification.matched(code, evaluation, selection)
        {
            record.matches = Some(known_bad.name.clone());
            record.hint = case.contract.hints.get(&known_bad.name).cloned();
        }
        for note in &evaluation.remarks.notes {
            record.notes.push(text::inert(&submission.with_own_file_name(note)).into_owned());
        }
        for why in &evaluation.remarks.for_a_person {
            // A module that a limit kept out is no package to install, and is listed with the files.
            if submission.limit_behind(why).is_none() {
                record.needs_a_person.push(text::inert_line(&submission.with_own_file_name(why)));
            }
        }
        record
    }

    /// Adds what `--explain` found. As much as the submitter may be told of it joins the notes.
    pub fn add_findings(&mut self, findings: Findings, submission: &Submission) {
        self.counterexample = findings.counterexample;
        self.repair = findings.repair;
        self.needs_a_person.extend(findings.for_a_person.as_deref().map(text::inert_line));
        for note in &findings.notes {
            self.notes.push(text::inert(&submission.with_own_file_name(note)).into_owned());
        }
    }

    /// The names by which an instructor may refer to this record's mistake. A pass has none.
    pub fn mistake_names(&self) -> impl Iterator<Item = &str> {
        let names = if self.verdict == Verdict::Pass {
            [None, None]
        } else {
            [self.matches.as_deref(), self.fingerprint.as_deref()]
        };
        names.into_iter().flatten()
    }

    /// As much of this record as the audience may be told.
    pub fn feedback(&self, audience: Audience) -> Feedback<'_> {
        let result = FullResult {
            verdict: self.verdict,
            visible: self.visible,
            hidden: self.hidden,
            message: &self.message,
            near_miss: self.near_miss,
            precision: self.precision,
            matches: self.matches.as_deref(),
            hint: self.hint.as_deref(),
            notes: &self.notes,
        };
        Feedback::of(result, audience)
    }

    /// The name by which an instructor knows the record's mistake: the known-bad file that was matched,
    /// or else the fingerprint. A pass has none, and nor has code that was never run.
    pub fn mistake_name(&self) -> Option<&str> {
        self.mistake_names().next()
    }

    /// A key that the records of one case share if they went wrong in the same way. A pass has none.
    ///
    /// The key is the [mistake's name](Record::mistake_name), or else the verdict. A `=` keeps the
    /// former apart from the names of verdicts.
    pub fn mistake(&self) -> Option<String> {
        match self.mistake_name() {
            Some(name) => Some(format!("={name}")),
            None if self.verdict == Verdict::Pass => None,
            None => Some(self.verdict.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, evaluation, submission, verification};

    const BROKEN: &str = "2 0 0 | 0 0";

    fn record(results: &str) -> Record {
        let case = TestCase::doubling().with_partial_credit().references(&["broken.py"]).load();
        let mut evaluation = evaluation(&case, results);
        evaluation
            .remarks
            .notes
            .push("The compiler says: your-submission.py: unused\x1b".to_owned());
        Record::of(&submission(&case), &verification(&case, &[BROKEN]), Selection::All, &evaluation)
    }

    #[test]
    fn a_record_has_the_counts_and_the_score_and_names_the_submitters_file() {
        let record = record("2 4 crash | 8 0");
        assert_eq!(record.verdict, Verdict::Crash);
        assert_eq!(record.score, Some(0.5));
        assert_eq!(record.visible, Count { passed: 2, total: 3 });
        assert_eq!(record.hidden, Count { passed: 1, total: 2 });
        assert_eq!(record.message, "variant 2, fixture 0, args [3.0]: crash in mine.py");
        assert_eq!(record.notes, ["The compiler says: mine.py: unused\\u{1b}"]);
        assert!(!record.near_miss && !record.hidden_only);
    }

    #[test]
    fn a_near_miss_on_a_hidden_fixture_is_marked_as_both() {
        let record = record("2 4 6 | 8 10.000001");
        assert!(record.near_miss && record.hidden_only);
    }

    #[test]
    fn code_that_behaves_like_a_known_bad_file_gets_its_hint() {
        let record = record(BROKEN);
        assert_eq!(record.matches.as_deref(), Some("broken"));
        assert_eq!(record.feedback(Audience::Submitter).hint, Some("Multiply."));
    }

    #[test]
    fn a_mistake_is_a_known_bad_file_or_a_fingerprint_or_a_verdict() {
        assert_eq!(record("2 4 6 | 8 10").mistake(), None);
        assert_eq!(record(BROKEN).mistake().unwrap(), "=broken");
        assert_eq!(record("compile_error").mistake().unwrap(), "compile_error");
        for failed in [record("1 1 1 | 1 1"), record("2 crash 6 | 8 10")] {
            assert_eq!(failed.mistake().unwrap(), format!("={}", failed.fingerprint.unwrap()));
        }
    }

    #[test]
    fn a_record_reads_back_and_does_not_name_the_default_rule() {
        let record = record(BROKEN);
        let line = serde_json::to_string(&record).unwrap();
        assert!(!line.contains("\"precision\""), "{line}");
        assert_eq!(serde_json::from_str::<Record>(&line).unwrap(), record);
    }
}
