//! What becomes of a submitter's file that no case made use of.

use super::bundle::Bundle;
use super::entry::{Content, Entry};
use super::naming::is_project_file;
use super::note::FileNote;
use super::note::Handling::{Ignored, NeedsAPerson};
use super::selected::SelectedCases;
use super::source::Source;

/// The note on an unused file, which is left for a person if it may have been meant as an answer.
///
/// `source` is the file as source code, if it is any. `has_every_answer` says that the submitter
/// has an answer to grade for each case.
pub fn note(
    bundle: &Bundle,
    entry: &Entry,
    source: Option<&Source>,
    wanted: SelectedCases,
    has_every_answer: bool,
) -> FileNote {
    let path = &entry.name;
    match &entry.content {
        Content::Ignored(why) => return bundle.note(path, Ignored, why),
        Content::Unreadable(obstacle) => return bundle.note(path, NeedsAPerson, &obstacle.why),
        Content::OnDisk(_) | Content::Unpacked { .. } | Content::Listed => {}
    }
    if let Some(limit) = source.and_then(Source::limit) {
        return bundle.note(path, NeedsAPerson, &limit.why);
    }
    if source.is_some_and(Source::may_be_an_answer) {
        let Some(case) = wanted.case_of(path) else {
            let why = "its path names no case; rename it, or grade with --case";
            return bundle.note(path, NeedsAPerson, why);
        };
        return bundle.note(path, Ignored, &format!("it is for {}", case.id));
    }
    if has_every_answer || is_project_file(path) {
        return bundle.note(path, Ignored, "not part of an answer");
    }
    let why = match source {
        Some(_) => "it does not define solve, and an answer is missing",
        None => "it is not source code, and an answer is missing",
    };
    bundle.note(path, NeedsAPerson, why)
}
