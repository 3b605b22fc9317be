//! What `verify` prints, as text or as JSON.

use serde::{Serialize, Serializer};

use super::style::{self, BOLD, DIM, PLAIN, StyledText, paint, styled};
use crate::judge::{Count, ReferenceRun, Verification};
use crate::results::FORMAT;
use crate::suite::{Case, Reference, Role};
use crate::text;
use crate::verdict::Verdict;

/// The report on every case that was verified. Its fields are those of `verify --json`.
#[derive(Serialize)]
pub struct VerifyReport<'a> {
    format: u32,
    /// Every case is sound.
    pub sound: bool,
    cases: Vec<VerifiedCase<'a>>,
}

#[derive(Serialize)]
struct VerifiedCase<'a> {
    case: &'a str,
    sound: bool,
    references: Vec<VerifiedReference<'a>>,
    faults: Vec<String>,
    warnings: Vec<String>,
    /// The grader's own failure.
    error: Option<String>,
}

#[derive(Serialize)]
struct VerifiedReference<'a> {
    file: &'a str,
    #[serde(rename = "standing", serialize_with = "as_good_or_bad")]
    role: Role,
    /// None if the reference was skipped.
    verdict: Option<Verdict>,
    visible: Count,
    hidden: Count,
}

fn as_good_or_bad<S: Serializer>(role: &Role, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(if role.is_known_good() { "known_good" } else { "known_bad" })
}

impl<'a> VerifyReport<'a> {
    /// `of_fixtures` has, for each case, the warnings about its fixtures.
    pub fn of(
        verifications: &'a [Verification],
        of_fixtures: Vec<Vec<String>>,
    ) -> VerifyReport<'a> {
        let mut cases: Vec<VerifiedCase> = verifications.iter().map(VerifiedCase::of).collect();
        for (case, warnings) in cases.iter_mut().zip(of_fixtures) {
            case.warnings.extend(warnings);
        }
        VerifyReport { format: FORMAT, sound: cases.iter().all(|case| case.sound), cases }
    }

    pub fn render(&self) -> String {
        let sound = self.cases.iter().filter(|case| case.sound).count();
        let cases: String = self.cases.iter().map(VerifiedCase::render).collect();
        format!("{cases}{sound} of {} sound\n", text::count(self.cases.len(), "case"))
    }
}

impl<'a> VerifiedCase<'a> {
    fn of(verification: &'a Verification) -> VerifiedCase<'a> {
        let case = verification.case;
        let mut references = Vec::new();
        for (reference, run) in verification.references() {
            references.push(VerifiedReference::of(case, reference, run));
        }
        let faults = verification.faults();
        let error = verification.error().map(ToString::to_string);
        VerifiedCase {
            case: &case.id,
            sound: faults.is_empty() && error.is_none(),
            references,
            faults,
            warnings: verification.warnings(),
            error,
        }
    }

    /// A heading, a table of the references, and then whatever is wrong.
    fn render(&self) -> String {
        let state = if self.sound {
            paint(style::of(Verdict::Pass), "sound")
        } else if self.error.is_some() {
            paint(style::of(Verdict::Error), "not verified")
        } else {
            paint(style::of(Verdict::Wrong), "unsound")
        };
        let mut page = format!("{}: {state}\n", paint(BOLD, self.case));
        let rows: Vec<_> = self.references.iter().map(VerifiedReference::row).collect();
        page += &style::align(&rows);
        if let Some(error) = &self.error {
            page += &labelled("error", error);
        }
        for fault in &self.faults {
            page += &labelled("fault", fault);
        }
        for warning in &self.warnings {
            page += &labelled("warning", warning);
        }
        page + "\n"
    }
}

impl<'a> VerifiedReference<'a> {
    fn of(case: &Case, reference: &'a Reference, run: &ReferenceRun) -> VerifiedReference<'a> {
        let mut verified = VerifiedReference {
            file: &reference.file,
            role: reference.role,
            verdict: None,
            visible: Count { passed: 0, total: case.visible.len() },
            hidden: Count { passed: 0, total: case.hidden.len() },
        };
        match run {
            ReferenceRun::Ran(evaluation) => {
                verified.verdict = Some(evaluation.verdict());
                verified.visible = Count::of(&evaluation.visible, case.visible.len());
                verified.hidden = Count::of(&evaluation.hidden, case.hidden.len());
            }
            ReferenceRun::Skipped(_) => {}
            ReferenceRun::Error(_) => verified.verdict = Some(Verdict::Error),
        }
        verified
    }

    /// The cells of the reference's row in the table.
    fn row(&self) -> Vec<StyledText> {
        let wanted = if self.role.is_known_good() { "must pass" } else { "must fail" };
        let verdict = self.verdict.map_or("skipped", Verdict::name);
        let mut row = vec![
            styled(PLAIN, format!("  {}", self.file)),
            styled(DIM, wanted),
            styled(PLAIN, verdict),
        ];
        let was_run = self.verdict.is_some_and(Verdict::was_run);
        if was_run && self.visible.total > 0 {
            row.push(styled(DIM, format!("{} visible", self.visible)));
        }
        if was_run && self.hidden.total > 0 {
            row.push(styled(DIM, format!("{} hidden", self.hidden)));
        }
        row
    }
}

fn labelled(label: &str, message: &str) -> String {
    text::indent(&format!("{label}: {}", text::inert(message)), 2)
}
