//! Going through one submitter's cases in one path: an attempt at each, and a note for each file.

use std::collections::HashMap;

use super::bundle::Bundle;
use super::choose::Chooser;
use super::chosen::Attempt;
use super::decision::FileDecision;
use super::entry::Entry;
use super::handed_out::given_file;
use super::naming::{base, is_project_file};
use super::note::{FileNote, Handling};
use super::selected::SelectedCases;
use super::source::{MAX_SOURCE, Source};
use super::superseded;
use super::unused::{self, Unused};

/// What one bundle holds, before it is compared with the submitter's work in other paths.
pub struct Work {
    /// One for each case that is being graded, in their order.
    pub attempts: Vec<Attempt>,
    /// What becomes of each of the bundle's files, if no attempt decides on it.
    unused: Vec<Unused>,
}

impl Work {
    pub fn of(bundle: &Bundle, wanted: SelectedCases) -> Work {
        // Cargo would run a build script. Here it is only a file that defines no case's function.
        let sources = Source::read_all(&bundle.files, MAX_SOURCE, |entry| {
            is_named_as_an_answer(entry, wanted)
        });
        let mut candidates: HashMap<&str, Vec<&Source>> = HashMap::new();
        let mut unnamed = Vec::new();
        for source in &sources {
            // A header answers no case, and nor does a file of the instructor's.
            if source.language.is_none() || given_file(source, wanted).is_some() {
                continue;
            }
            for case in wanted.cases_of(source) {
                candidates.entry(&case.id).or_default().push(source);
            }
            let path = &source.entry.name;
            if wanted.case_of(path).is_none() && !is_project_file(path) {
                unnamed.push(source);
            }
        }

        let mut work = Work { attempts: Vec::new(), unused: Vec::new() };
        for &case in wanted.cases {
            let chooser = Chooser { wanted, case, bundle, sources: &sources, unnamed: &unnamed };
            let own_candidates = candidates.remove(case.id.as_str()).unwrap_or_default();
            let mut decisions = Vec::new();
            let answer = chooser.choose(own_candidates, &mut decisions);
            work.attempts.push(Attempt { answer, decisions });
        }
        superseded::point_out(&mut work.attempts, bundle, wanted);
        let mut sources = sources.iter().peekable();
        for (place, entry) in bundle.files.iter().enumerate() {
            let source = sources.next_if(|source| source.place == place);
            work.unused.push(unused::judge(entry, source, wanted));
        }
        work
    }

    /// A note on each of the bundle's files.
    ///
    /// `has_every_answer` says that the submitter has an answer for each case, in some path.
    pub fn notes(&self, bundle: &Bundle, has_every_answer: bool) -> Vec<FileNote> {
        if bundle.files.is_empty() {
            return vec![bundle.note("", Handling::Ignored, "an empty folder")];
        }
        let decisions = self.weightiest_by_file();
        let mut notes = Vec::new();
        for (place, (entry, unused)) in bundle.files.iter().zip(&self.unused).enumerate() {
            let path = &entry.name;
            if let Some(decision) = decisions.get(&place) {
                notes.push(bundle.note(path, decision.handling, &decision.why));
                continue;
            }
            notes.push(match unused {
                Unused::Ignored(why) => bundle.note(path, Handling::Ignored, why),
                Unused::NeedsAPerson(why) => bundle.note(path, Handling::NeedsAPerson, why),
                Unused::IfAnAnswerIsMissing(_) if has_every_answer => {
                    bundle.note(path, Handling::Ignored, "not part of an answer")
                }
                Unused::IfAnAnswerIsMissing(why) => {
                    let why = format!("{why}, and an answer is missing");
                    bundle.note(path, Handling::NeedsAPerson, &why)
                }
            });
        }
        notes
    }

    /// One decision for each file, by its place, since a file may serve several cases.
    ///
    /// The decision that matters most is kept. A file that is graded for several cases names all.
    fn weightiest_by_file(&self) -> HashMap<usize, FileDecision> {
        let mut by_file: HashMap<usize, FileDecision> = HashMap::new();
        for decision in self.attempts.iter().flat_map(|attempt| &attempt.decisions) {
            let kept = by_file.entry(decision.place).or_insert_with(|| decision.clone());
            if kept.handling == Handling::Graded && decision.handling == Handling::Graded {
                if kept.why != decision.why {
                    kept.why += &format!("; {}", decision.why);
                }
            } else if kept.handling <= decision.handling {
                *kept = decision.clone();
            }
        }
        by_file
    }
}

fn is_named_as_an_answer(entry: &Entry, wanted: SelectedCases) -> bool {
    let name = base(&entry.name);
    name.starts_with("solve") || wanted.named_by(name).is_some()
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
        let bundle = Bundle::new("ada".to_owned(), files);
        let work = Work::of(&bundle, wanted);
        let has_every_answer = work.attempts.iter().all(|attempt| attempt.answer.is_own_work());
        let notes = work.notes(&bundle, has_every_answer);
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
                "Graded: a helper for euler; a helper for simpson",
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
