//! What becomes of a submitter's file that no case made use of.

use super::entry::{Content, Entry};
use super::handed_out::given_file;
use super::naming::{is_foreign_archive, is_project_file};
use super::selected::{SelectedCases, function_of};
use super::source::Source;

/// Whether an unused file may have been meant as an answer, and why.
pub enum Unused {
    Ignored(String),
    NeedsAPerson(String),
    /// It needs a person only if its submitter has no answer to some case, in any of the paths.
    IfAnAnswerIsMissing(String),
}

/// Judges a file, in case no answer uses it. `source` is the file as source code, if it is any.
pub fn judge(entry: &Entry, source: Option<&Source>, wanted: SelectedCases) -> Unused {
    match &entry.content {
        Content::Ignored(why) => return Unused::Ignored((*why).to_owned()),
        Content::Unreadable(obstacle) => return Unused::NeedsAPerson(obstacle.why.clone()),
        Content::OnDisk(_) | Content::Unpacked { .. } | Content::Listed => {}
    }
    if let Some(source) = source
        && let Some(judged) = judge_source(source, wanted)
    {
        return judged;
    }
    if is_foreign_archive(&entry.name) {
        return Unused::NeedsAPerson("only zip and tar archives are opened".to_owned());
    }
    if is_project_file(&entry.name) {
        return Unused::Ignored("not part of an answer".to_owned());
    }
    let Some(first) = wanted.cases.first() else {
        return Unused::Ignored("no case is graded".to_owned());
    };
    Unused::IfAnAnswerIsMissing(if source.is_none() {
        "it is not source code".to_owned()
    } else if wanted.cases.iter().all(|case| function_of(case) == function_of(first)) {
        format!("it does not define {}", function_of(first))
    } else {
        "it defines no case's function".to_owned()
    })
}

/// Judges a source file, unless there is nothing to say but that it is no answer.
fn judge_source(source: &Source, wanted: SelectedCases) -> Option<Unused> {
    if let Some(limit) = source.limit() {
        return Some(Unused::NeedsAPerson(limit.why.clone()));
    }
    if let Some(name) = given_file(source, wanted) {
        return Some(Unused::Ignored(format!("a copy of {name}, which was handed out")));
    }
    match wanted.case_of(&source.entry.name) {
        Some(case) if source.may_define(function_of(case)) => {
            Some(Unused::Ignored(format!("it is for {}", case.id)))
        }
        None if wanted.may_be_answered_by(source) => {
            Some(Unused::NeedsAPerson(match &source.text {
                Ok(_) => "its path names no case; rename it, or grade with --case".to_owned(),
                Err(obstacle) => obstacle.why.clone(),
            }))
        }
        _ => None,
    }
}
