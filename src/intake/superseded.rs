//! Work that only an earlier attempt has, in a download that holds all of a submitter's attempts.
//!
//! The latest attempt is the one that is graded. But a student may have handed in one case at a
//! time, so a person must decide on a case that the latest attempt lacks.

use super::bundle::Bundle;
use super::chosen::Attempt;
use super::decision::FileDecision;
use super::entry::Entry;
use super::handed_out::is_starter;
use super::naming::is_archive;
use super::note::Handling;
use super::selected::{SelectedCases, function_of};
use super::source::Source;
use crate::submission::Answer;
use crate::suite::Case;
use crate::text;

/// Where the latest attempt has no work on a case and an earlier one has, says so and lists the file.
///
/// `attempts` has one for each of the cases that are being graded.
pub fn point_out(attempts: &mut [Attempt], bundle: &Bundle, wanted: SelectedCases) {
    if !attempts.iter().any(lacks_work) {
        return;
    }
    for (place, entry) in bundle.files.iter().enumerate() {
        let Some(entry) = entry.before_it_was_superseded() else { continue };
        let source = Source::read(&entry);
        for (attempt, case) in attempts.iter_mut().zip(wanted.cases) {
            if !lacks_work(attempt) {
                continue;
            }
            let has = match &source {
                Some(source) if answers(source, case, wanted) => "has",
                None if may_hold_an_answer(&entry, case, wanted) => "may have",
                _ => continue,
            };
            let why = format!(
                "only an earlier attempt {has} {}, in {}; the latest attempt is the one graded",
                case.id,
                text::shorten(&entry.name, 120)
            );
            match &mut attempt.answer.submission.answer {
                Answer::Missing(message) => message.clone_from(&why),
                _ => attempt.answer.submission.notes.push(format!(
                    "Only the latest attempt was graded, and not {} of an earlier one.",
                    text::shorten(&entry.name, 120)
                )),
            }
            attempt.decisions.push(FileDecision { place, handling: Handling::NeedsAPerson, why });
        }
    }
}

fn lacks_work(attempt: &Attempt) -> bool {
    attempt.answer.is_missing() || attempt.answer.is_stand_in
}

fn answers(source: &Source, case: &Case, wanted: SelectedCases) -> bool {
    wanted.cases_of(source).iter().any(|own| own.id == case.id)
        && source.may_define(function_of(case))
        && !is_starter(source, case)
}

/// An earlier attempt's archive is not opened, so it may hold any case, unless it is named for one.
fn may_hold_an_answer(entry: &Entry, case: &Case, wanted: SelectedCases) -> bool {
    is_archive(&entry.name) && wanted.named_by(&entry.name).is_none_or(|named| named.id == case.id)
}
