//! Which of a submitter's files is the answer to one case. Where that is in doubt, none is.

use super::bundle::Bundle;
use super::chosen::{ChosenAnswer, blocked_answer};
use super::decision::FileDecision;
use super::handed_out::is_starter;
use super::naming::{is_notebook, is_project_file, stem, without_copy_mark};
use super::note::Handling;
use super::rivals::{self, Ranking};
use super::selected::{SelectedCases, function_of};
use super::source::Source;
use super::take::take_answer;
use crate::language::words;
use crate::submission::Answer;
use crate::suite::Case;
use crate::text;
use crate::verdict::lacks_function;

/// A message names at most this many files.
const FILES_NAMED: usize = 10;

/// Chooses among one submitter's files for one case.
pub struct Chooser<'a> {
    pub wanted: SelectedCases<'a>,
    pub case: &'a Case,
    pub bundle: &'a Bundle,
    /// All of the bundle's sources, whichever case they are for.
    pub sources: &'a [Source<'a>],
    /// The submitter's own source files whose paths give no case.
    pub unnamed: &'a [&'a Source<'a>],
}

impl<'a> Chooser<'a> {
    /// Chooses among `candidates`, the source files and libraries that could answer the case.
    ///
    /// A decision is added for each file that has a part in the choice.
    pub fn choose(
        &self,
        candidates: Vec<&'a Source<'a>>,
        decisions: &mut Vec<FileDecision>,
    ) -> ChosenAnswer {
        let lacking = candidates.iter().copied().find(|source| {
            !source.may_define(function_of(self.case)) && self.is_plainly_the_answer(source)
        });
        let Ranking { best, beaten } = self.narrow_down(candidates, decisions);
        let Some((first, others)) = best.split_first() else {
            return self.without_a_candidate(decisions);
        };
        if !others.iter().all(|other| rivals::have_the_same_code(other, first)) {
            return self.refuse_rivals(&best, decisions);
        }
        let mut passed_over = Vec::new();
        for &other in others.iter().chain(&beaten) {
            decisions.push(rivals::decide_on_beaten(other, first, self.case, self.wanted));
            if !rivals::have_the_same_code(other, first) {
                passed_over.push(other.entry.name.as_str());
            }
        }
        let mut answer = take_answer(first, self.case, self.bundle, self.sources, decisions);
        answer.is_stand_in = is_starter(first, self.case);
        if !passed_over.is_empty() {
            let note = format!(
                "{} was graded, and not {}.",
                list(&[&first.entry.name]),
                list(&passed_over)
            );
            answer.submission.notes.insert(0, note);
        }
        if let Some(lacking) = lacking
            && !decisions.iter().any(|decision| decision.place == lacking.place)
        {
            let (graded, named) = (list(&[&first.entry.name]), list(&[&lacking.entry.name]));
            let function = function_of(self.case);
            let note = format!("{graded} was graded, since {named} does not define {function}.");
            answer.submission.notes.insert(0, note);
        }
        answer
    }

    /// Ranks the candidates that could be the answer, and drops the rest.
    fn narrow_down(
        &self,
        candidates: Vec<&'a Source<'a>>,
        decisions: &mut Vec<FileDecision>,
    ) -> Ranking<'a> {
        let (mut starters, own): (Vec<&Source>, Vec<&Source>) =
            candidates.into_iter().partition(|source| is_starter(source, self.case));
        let (mut kept, mut lacking): (Vec<&Source>, Vec<&Source>) =
            own.into_iter().partition(|source| source.may_define(function_of(self.case)));
        if kept.is_empty() {
            // The engine has the best words for a file that lacks the function.
            lacking.retain(|source| !is_project_file(&source.entry.name));
            if !starters.is_empty() {
                lacking.retain(|source| self.is_plainly_the_answer(source));
            }
            kept = lacking;
        }
        if kept.is_empty() && !starters.is_empty() {
            kept.push(starters.remove(0));
        }
        for starter in starters {
            let why = "starter code, unchanged".to_owned();
            decisions.push(FileDecision::on(starter, Handling::Ignored, why));
        }
        // A file over a limit is more often a table of data than a rival, and it gets a note anyway.
        if kept.iter().any(|source| source.limit().is_none()) {
            kept.retain(|source| source.limit().is_none());
        } else {
            kept.truncate(1);
        }
        if kept.len() < 2 {
            return Ranking { best: kept, beaten: Vec::new() };
        }
        rivals::rank(kept, self.case, self.wanted)
    }

    /// Whether a file that lacks the function is the student's work on the case, and no test of it.
    fn is_plainly_the_answer(&self, source: &Source) -> bool {
        let named = self.wanted.suite.find(without_copy_mark(stem(&source.entry.name)));
        named.is_some_and(|named| named.id == self.case.id) && !source.functions().is_empty()
    }

    /// The answer of a submitter who has several different files for the case.
    fn refuse_rivals(&self, rivals: &[&Source], decisions: &mut Vec<FileDecision>) -> ChosenAnswer {
        let mut paths = Vec::new();
        for rival in rivals {
            let why = format!("one of several files for {}", self.case.id);
            decisions.push(FileDecision::on(rival, Handling::NeedsAPerson, why));
            paths.push(rival.entry.name.as_str());
        }
        let function = function_of(self.case);
        let why = if rivals.iter().any(|rival| rival.may_define(function)) {
            format!("more than one file could be the answer: {}. Keep one", list(&paths))
        } else {
            format!("in {} {}", list(&paths), lacks_function(function, functions_of(rivals)))
        };
        ChosenAnswer::new(self.bundle, self.case, Answer::Invalid(why))
    }

    /// The answer of a submitter who has no file that is named for the case or defines its function.
    fn without_a_candidate(&self, decisions: &mut Vec<FileDecision>) -> ChosenAnswer {
        if let Some(blocked) = self.blocked(decisions) {
            return blocked;
        }
        let is_known_by_its_function = self.wanted.is_known_by_its_function(self.case);
        if is_known_by_its_function && let Some(homework) = self.homework_file() {
            let answer = take_answer(homework, self.case, self.bundle, self.sources, decisions);
            return ChosenAnswer { is_stand_in: true, ..answer };
        }
        let mut paths = Vec::new();
        for entry in &self.bundle.files {
            if !entry.is_ignored() && !self.is_for_another_case(&entry.name) {
                paths.push(entry.name.as_str());
            }
        }
        let mut why = format!("no source file is named {}", self.case.id);
        if is_known_by_its_function && !self.unnamed.is_empty() {
            why += &format!(
                ", and {}",
                lacks_function(function_of(self.case), functions_of(self.unnamed))
            );
        }
        if !paths.is_empty() {
            why += &format!(". There is only {}", list(&paths));
        }
        ChosenAnswer::new(self.bundle, self.case, Answer::Missing(why))
    }

    /// The answer that stands for whatever could not be opened, since that may have held the answer.
    fn blocked(&self, decisions: &mut Vec<FileDecision>) -> Option<ChosenAnswer> {
        let mut obstacles = Vec::new();
        for (place, entry) in self.bundle.files.iter().enumerate() {
            if let Some(obstacle) = entry.unopened()
                && !self.is_for_another_case(&entry.name)
            {
                obstacles.push((place, obstacle));
            }
        }
        for source in self.unnamed {
            if let Err(obstacle) = &source.text
                && is_notebook(&source.entry.name)
                && self.wanted.is_known_by_its_function(self.case)
            {
                obstacles.push((source.place, obstacle));
            }
        }
        let &(place, obstacle) = obstacles.first()?;
        decisions.push(FileDecision {
            place,
            handling: Handling::NeedsAPerson,
            why: obstacle.why.clone(),
        });
        let answer = blocked_answer(&self.bundle.files[place], obstacle);
        Some(ChosenAnswer::new(self.bundle, self.case, answer))
    }

    /// The one file that holds all of the submitter's answers, if there is such a file.
    ///
    /// The engine may find the function in it where an outline does not, or else names the nearest.
    fn homework_file(&self) -> Option<&'a Source<'a>> {
        let mut files = self.unnamed.to_vec();
        files.retain(|source| source.text.is_ok() && !source.is_library());
        if files.iter().any(|source| self.wanted.may_be_answered_by(source)) {
            files.retain(|source| self.wanted.may_be_answered_by(source));
        } else if self.sources.iter().any(|source| self.wanted.may_be_answered_by(source)) {
            // Beside answers that are named for their cases, such a file is most often a helper.
            files.retain(|source| words(source.text()).any(|word| word == function_of(self.case)));
        }
        match rivals::rank(files, self.case, self.wanted).best[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    fn is_for_another_case(&self, path: &str) -> bool {
        self.wanted.case_of(path).is_some_and(|other| other.id != self.case.id)
    }
}

fn functions_of<'a>(sources: &[&'a Source]) -> Vec<&'a str> {
    sources.iter().flat_map(|source| source.functions()).collect()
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
