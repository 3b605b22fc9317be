//! Going through one submitter's cases: an answer for each case, and a note for each file.

use std::collections::HashMap;

use super::bundle::Bundle;
use super::choose::Chooser;
use super::chosen::ChosenAnswer;
use super::counted::{CountedAttempt, CountedByCase};
use super::decision::FileDecision;
use super::entry::Entry;
use super::naming::{base, case_named_by};
use super::note::{FileNote, Handling};
use super::selected::SelectedCases;
use super::source::{MAX_SOURCE, Source};
use super::unused;
use crate::submission::Submission;

/// A submitter's answers in the user's `path`, for each case that no `later` path has an answer to.
///
/// A note on each of the bundle's files is added to `notes`.
pub fn answers(
    bundle: &Bundle,
    path: &str,
    wanted: SelectedCases,
    later: &CountedByCase,
    notes: &mut Vec<FileNote>,
) -> Vec<ChosenAnswer> {
    // Cargo would run a build script. Here it is only a file that defines no `solve`.
    let sources =
        Source::read_all(&bundle.files, MAX_SOURCE, |entry| is_named_as_an_answer(entry, wanted));
    let mut candidates = candidates_by_case(&sources, wanted);
    let mut answers = Vec::new();
    let mut decisions = Vec::new();
    for &case in wanted.cases {
        let first_decision = decisions.len();
        let chooser = Chooser { wanted, case, bundle, sources: &sources };
        let own_candidates = candidates.remove(case.id.as_str()).unwrap_or_default();
        let answer = chooser.choose(own_candidates, &mut decisions);
        if let Some(counted) = later.get(&case.id) {
            mark_as_earlier(&mut decisions[first_decision..], &answer.submission, path, counted);
        } else {
            answers.push(answer);
        }
    }

    let has_every_answer = answers.iter().all(ChosenAnswer::is_gradable);
    let decisions = weightiest_by_file(decisions);
    let mut sources = sources.iter().peekable();
    for (place, entry) in bundle.files.iter().enumerate() {
        let source = sources.next_if(|source| source.place == place);
        notes.push(match decisions.get(&place) {
            Some(decision) => bundle.note(&entry.name, decision.handling, &decision.why),
            None => unused::note(bundle, entry, source, wanted, has_every_answer),
        });
    }
    if bundle.files.is_empty() {
        notes.push(bundle.note("", Handling::Ignored, "an empty folder"));
    }
    answers
}

fn is_named_as_an_answer(entry: &Entry, wanted: SelectedCases) -> bool {
    let name = base(&entry.name);
    name.starts_with("solve") || case_named_by(name, wanted.suite).is_some()
}

/// The sources that could answer each case, by the case's id. A header answers none.
fn candidates_by_case<'a>(
    sources: &'a [Source<'a>],
    wanted: SelectedCases<'a>,
) -> HashMap<&'a str, Vec<&'a Source<'a>>> {
    let mut candidates: HashMap<&str, Vec<&Source>> = HashMap::new();
    for source in sources {
        if source.language.is_some()
            && let Some(case) = wanted.case_of(&source.entry.name)
        {
            candidates.entry(&case.id).or_default().push(source);
        }
    }
    candidates
}

/// Sets aside the files of an `earlier` attempt, in `path`, which the `counted` one replaces.
///
/// A person is told of it once, unless the two attempts are the same.
fn mark_as_earlier(
    decisions: &mut [FileDecision],
    earlier: &Submission,
    path: &str,
    counted: &CountedAttempt,
) {
    let why = format!(
        "an earlier attempt at {}, in {path}; the one in {} counts",
        earlier.case, counted.path
    );
    let mut must_tell = !counted.is_same_as(earlier);
    for decision in decisions {
        if decision.handling == Handling::Ignored {
            continue;
        }
        decision.handling = if must_tell { Handling::NeedsAPerson } else { Handling::Ignored };
        decision.why = why.clone();
        must_tell = false;
    }
}

/// One decision for each file, by its place, since a helper may serve several cases.
///
/// The decision that matters most is kept, and of those that tie, the last.
fn weightiest_by_file(decisions: Vec<FileDecision>) -> HashMap<usize, FileDecision> {
    let mut by_file: HashMap<usize, FileDecision> = HashMap::new();
    for decision in decisions {
        if by_file.get(&decision.place).is_none_or(|kept| kept.handling <= decision.handling) {
            by_file.insert(decision.place, decision);
        }
    }
    by_file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::testing::{file, suite};

    const SOLVER: &str = "import util\ndef solve(): return 1";

    /// The note on each of one submitter's files, in a suite of the cases `euler` and `simpson`.
    fn notes_on(files: Vec<Entry>) -> Vec<String> {
        let suite = suite(&["euler", "simpson"]);
        let wanted = SelectedCases { suite: &suite, cases: &[&suite.cases[0], &suite.cases[1]] };
        let mut notes = Vec::new();
        let bundle = Bundle::new("ada".to_owned(), files);
        answers(&bundle, "class", wanted, &CountedByCase::new(), &mut notes);
        notes.iter().map(|note| format!("{:?}: {}", note.handling, note.why)).collect()
    }

    #[test]
    fn a_copy_is_set_aside_and_a_shared_helper_has_one_note() {
        let files = vec![
            file("notes.pdf", ""),
            file("euler.py", SOLVER),
            file("euler (1).py", SOLVER),
            file("simpson.py", SOLVER),
            file("util.py", "x = 1"),
        ];
        assert_eq!(
            notes_on(files),
            [
                "Ignored: not part of an answer",
                "Graded: for euler",
                "Ignored: a copy of euler.py",
                "Graded: for simpson",
                "Graded: a helper for simpson",
            ]
        );
    }

    #[test]
    fn files_with_one_path_are_still_two_files() {
        let files = vec![file("euler.py", SOLVER), file("euler.py", SOLVER)];
        assert_eq!(notes_on(files), ["Graded: for euler", "Ignored: a copy of euler.py"]);
    }

    #[test]
    fn whatever_may_be_a_missing_answer_is_left_for_a_person() {
        let files = vec![
            file("euler.py", SOLVER),
            file("euler_new.py", "def solve(): return 2"),
            file("lab.py", SOLVER),
            file("notes.pdf", ""),
            file("README.md", ""),
        ];
        assert_eq!(
            notes_on(files),
            [
                "NeedsAPerson: one of several files for euler",
                "NeedsAPerson: one of several files for euler",
                "NeedsAPerson: its path names no case; rename it, or grade with --case",
                "NeedsAPerson: it is not source code, and an answer is missing",
                "Ignored: not part of an answer",
            ]
        );
    }
}
