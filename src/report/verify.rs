//! What `verify` prints.

use anstyle::Style;
use serde::Serialize;

use super::style::{self, BOLD, DIM, paint};
use crate::judge::{Count, ReferenceRun, Verification};
use crate::results::FORMAT;
use crate::suite::Role;
use crate::text;
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct Report<'a> {
    format: u32,
    pub sound: bool,
    cases: Vec<CaseReport<'a>>,
}

#[derive(Serialize)]
struct CaseReport<'a> {
    case: &'a str,
    sound: bool,
    references: Vec<ReferenceReport<'a>>,
    faults: Vec<String>,
    warnings: Vec<String>,
    error: Option<String>,
}

#[derive(Serialize)]
struct ReferenceReport<'a> {
    file: &'a str,
    #[serde(rename = "standing", serialize_with = "standing")]
    role: Role,
    /// Null if it was skipped.
    verdict: Option<Verdict>,
    visible: Count,
    hidden: Count,
}

fn standing<S: serde::Serializer>(role: &Role, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(if role.is_known_good() { "known_good" } else { "known_bad" })
}

impl<'a> Report<'a> {
    pub fn of(all: &'a [Verification]) -> Report<'a> {
        let cases: Vec<CaseReport> = all.iter().map(CaseReport::of).collect();
        Report { format: FORMAT, sound: cases.iter().all(|case| case.sound), cases }
    }

    pub fn render(&self) -> String {
        let sound = self.cases.iter().filter(|case| case.sound).count();
        let cases: String = self.cases.iter().map(CaseReport::render).collect();
        format!("{cases}{sound} of {} sound\n", text::count(self.cases.len(), "case"))
    }
}

impl<'a> CaseReport<'a> {
    fn of(verification: &'a Verification) -> CaseReport<'a> {
        let case = verification.case;
        let references = verification.references().map(|(reference, trial)| {
            let (verdict, visible, hidden) = match trial {
                ReferenceRun::Ran(ran) => (Some(ran.verdict()), &ran.visible[..], &ran.hidden[..]),
                ReferenceRun::Skipped(_) => (None, &[][..], &[][..]),
                ReferenceRun::Error(_) => (Some(Verdict::Error), &[][..], &[][..]),
            };
            ReferenceReport {
                file: &reference.file,
                role: reference.role,
                verdict,
                visible: Count::of(visible, case.visible.len()),
                hidden: Count::of(hidden, case.hidden.len()),
            }
        });
        let (faults, error) =
            (verification.faults(), verification.error().map(ToString::to_string));
        CaseReport {
            case: &case.id,
            sound: faults.is_empty() && error.is_none(),
            references: references.collect(),
            faults,
            warnings: verification.warnings(),
            error,
        }
    }

    fn render(&self) -> String {
        let (colour, word) = match (self.sound, &self.error) {
            (true, _) => (Verdict::Pass, "sound"),
            (false, None) => (Verdict::Wrong, "unsound"),
            (false, Some(_)) => (Verdict::Error, "not verified"),
        };
        let row = |reference: &ReferenceReport| {
            let wanted = if reference.role.is_known_good() { "must pass" } else { "must fail" };
            let verdict = reference.verdict.map_or("skipped", Verdict::name);
            let mut row =
                vec![(Style::new(), format!("  {}", reference.file)), (DIM, wanted.to_owned())];
            row.push((Style::new(), verdict.to_owned()));
            let counts = [(reference.visible, "visible"), (reference.hidden, "hidden")];
            let ran = reference.verdict.is_some_and(Verdict::was_run);
            let counts = counts.into_iter().filter(|(count, _)| ran && count.total > 0);
            row.extend(counts.map(|(count, kind)| (DIM, format!("{count} {kind}"))));
            row
        };
        let mut page = format!("{}: {}\n", paint(BOLD, self.case), paint(style::of(colour), word));
        page += &style::grid(&self.references.iter().map(row).collect::<Vec<_>>());
        let notes = [
            ("error", self.error.as_slice()),
            ("fault", &self.faults),
            ("warning", &self.warnings),
        ];
        for (kind, note) in
            notes.iter().flat_map(|(kind, all)| all.iter().map(move |note| (kind, note)))
        {
            page += &text::indent(&format!("{kind}: {}", text::inert(note)), 2);
        }
        page + "\n"
    }
}
