//! Which of a submitter's files is the answer to one case. Where that is in doubt, none is.

use super::bundle::Bundle;
use super::chosen::{ChosenAnswer, blocked_answer};
use super::decision::FileDecision;
use super::naming::{base, is_project_file};
use super::note::Handling;
use super::selected::SelectedCases;
use super::source::Source;
use super::take::take_answer;
use crate::code::MAX_LIBRARY;
use crate::submission::Answer;
use crate::suite::{Case, layout};
use crate::{digest, language, text};

/// A message names at most this many files.
const FILES_NAMED: usize = 10;

/// Chooses among one submitter's files for one case.
pub struct Chooser<'a> {
    pub wanted: SelectedCases<'a>,
    pub case: &'a Case,
    pub bundle: &'a Bundle,
    /// All of the bundle's sources, whichever case they are for.
    pub sources: &'a [Source<'a>],
}

impl<'a> Chooser<'a> {
    /// Chooses among `candidates`, the source files and libraries whose paths name the case.
    ///
    /// A decision is added for each file that has a part in the choice.
    pub fn choose(
        &self,
        candidates: Vec<&'a Source<'a>>,
        decisions: &mut Vec<FileDecision>,
    ) -> ChosenAnswer {
        let contenders = self.narrow_down(candidates, decisions);
        let Some((first, others)) = contenders.split_first() else {
            return self.explain_absence(decisions);
        };
        if !others.iter().all(|other| fingerprint(other) == fingerprint(first)) {
            return self.refuse_rivals(&contenders, decisions);
        }
        for copy in others {
            let why = format!("a copy of {}", first.entry.name);
            decisions.push(FileDecision::on(copy, Handling::Ignored, why));
        }
        take_answer(first, self.case, self.bundle, self.sources, decisions)
    }

    /// The candidates that have the best claim to be the answer.
    fn narrow_down(
        &self,
        mut candidates: Vec<&'a Source<'a>>,
        decisions: &mut Vec<FileDecision>,
    ) -> Vec<&'a Source<'a>> {
        if !candidates.iter().any(|source| source.may_be_an_answer()) {
            // No file defines `solve`, and the compiler has the best words for what is wrong.
            candidates.retain(|source| !is_project_file(&source.entry.name));
            return candidates;
        }
        candidates.retain(|source| source.may_be_an_answer());
        // A file over a limit is more often a table of data than a rival, and it gets a note anyway.
        if candidates.iter().any(|source| source.limit().is_none()) {
            candidates.retain(|source| source.limit().is_none());
        } else {
            candidates.truncate(1);
        }
        // The students' kit has a starter in each language, and may be handed in whole.
        if self.bundle.files.iter().any(|entry| base(&entry.name) == layout::CONFIG) {
            return self.without_starters(candidates, decisions);
        }
        candidates
    }

    /// Sets aside the starters that were not edited. If there is nothing else, the first stays.
    fn without_starters(
        &self,
        candidates: Vec<&'a Source<'a>>,
        decisions: &mut Vec<FileDecision>,
    ) -> Vec<&'a Source<'a>> {
        let (mut starters, mut kept): (Vec<&Source>, Vec<&Source>) =
            candidates.into_iter().partition(|source| is_starter(source, self.case));
        if kept.is_empty() && !starters.is_empty() {
            kept.push(starters.remove(0));
        }
        for starter in starters {
            let why = "starter code, unchanged".to_owned();
            decisions.push(FileDecision::on(starter, Handling::Ignored, why));
        }
        kept
    }

    /// The answer of a submitter who has several different files for the case.
    fn refuse_rivals(&self, rivals: &[&Source], decisions: &mut Vec<FileDecision>) -> ChosenAnswer {
        let mut paths = Vec::new();
        for rival in rivals {
            let why = format!("one of several files for {}", self.case.id);
            decisions.push(FileDecision::on(rival, Handling::NeedsAPerson, why));
            paths.push(rival.entry.name.as_str());
        }
        let why = format!("more than one file could be the answer: {}. Keep one", list(&paths));
        ChosenAnswer::new(self.bundle, self.case, Answer::Invalid(why))
    }

    /// The answer of a submitter who has no file for the case, which says what they have instead.
    fn explain_absence(&self, decisions: &mut Vec<FileDecision>) -> ChosenAnswer {
        let mut paths = Vec::new();
        for (place, entry) in self.bundle.files.iter().enumerate() {
            if entry.is_ignored() || self.is_for_another_case(&entry.name) {
                continue;
            }
            // Whatever could not be opened may have held the answer.
            if let Some(obstacle) = entry.unopened() {
                let why = obstacle.why.clone();
                decisions.push(FileDecision { place, handling: Handling::NeedsAPerson, why });
                return ChosenAnswer::new(self.bundle, self.case, blocked_answer(entry, obstacle));
            }
            paths.push(entry.name.as_str());
        }
        let mut why = format!("no source file is named {}", self.case.id);
        if !paths.is_empty() {
            why += &format!(". There is only {}", list(&paths));
        }
        ChosenAnswer::new(self.bundle, self.case, Answer::Missing(why))
    }

    fn is_for_another_case(&self, path: &str) -> bool {
        self.wanted.case_of(path).is_some_and(|other| other.id != self.case.id)
    }
}

/// Whether the file is one of the case's starters, or its language's stub, as it was handed out.
fn is_starter(source: &Source, case: &Case) -> bool {
    if source.text().is_empty() {
        return false;
    }
    let text = source.text().trim();
    if case.starters().any(|starter| starter.source().trim() == text) {
        return true;
    }
    let Some(language) = source.language else { return false };
    language::of(language).stub(&case.contract.signature).trim() == text
}

/// A text that two files share only if they hold the same code. An unreadable file has none.
fn fingerprint(source: &Source) -> Option<String> {
    if source.is_library() {
        let bytes = source.entry.read(MAX_LIBRARY).ok()?;
        return Some(digest::sha256(&bytes));
    }
    let text = source.text.as_ref().ok()?;
    Some(format!("{:?}{text}", source.language))
}

/// The first few paths, and how many more there are.
fn list(paths: &[&str]) -> String {
    let named: Vec<_> =
        paths.iter().take(FILES_NAMED).map(|path| text::shorten(path, 120)).collect();
    let mut list = named.join(", ");
    if paths.len() > FILES_NAMED {
        list += &format!(", and {} more", paths.len() - FILES_NAMED);
    }
    list
}
