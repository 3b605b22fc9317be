//! Which of a submitter's files answers which case.

use std::path::Path;

use super::{Bundle, Entry, Wanted, read_answer};
use crate::submission::{Answer, Language, Submission};
use crate::suite::{Case, Suite};

/// One submitter's place for one case.
pub struct Slot {
    pub submitter: String,
    pub case: String,
    candidates: Vec<Entry>,
    /// The files that are for no case, to show when this one is missing.
    strays: String,
}

/// The case that a file's name gives, or else the nearest of its folders that gives one.
pub fn case_named_by<'a>(path: &str, suite: &'a Suite) -> Option<&'a Case> {
    let stem = Path::new(path).file_stem()?.to_str()?;
    [stem].into_iter().chain(path.rsplit('/').skip(1)).find_map(|name| suite.find(name))
}

pub fn slots(bundle: &Bundle, wanted: Wanted) -> Vec<Slot> {
    let named = |entry: &Entry| case_named_by(&entry.name, wanted.suite).map(|case| &case.id);
    let is_code = |entry: &&Entry| Language::of_path(Path::new(&entry.name)).is_some();
    let strays = bundle.files.iter().filter(|entry| !is_code(entry) || named(entry).is_none());
    let strays: Vec<&str> = strays.map(|entry| entry.name.as_str()).take(10).collect();
    let slot = |case: &Case| {
        let code_for =
            |id| bundle.files.iter().filter(is_code).filter(move |entry| named(entry) == id);
        let mut candidates: Vec<Entry> = code_for(Some(&case.id)).cloned().collect();
        if candidates.is_empty() && wanted.only.is_some() {
            candidates.extend(code_for(None).cloned());
        }
        Slot {
            submitter: bundle.submitter.clone(),
            case: case.id.clone(),
            candidates,
            strays: strays.join(", "),
        }
    };
    wanted.cases().into_iter().map(slot).collect()
}

impl Slot {
    pub fn is_filled(&self) -> bool {
        !self.candidates.is_empty()
    }

    pub fn read(&self, sample: usize) -> Submission {
        let mut answers = self.candidates.iter().map(|entry| read_answer(&entry.path, &entry.name));
        let same = |a: &Answer, b: &Answer| match (a, b) {
            (Answer::Code(a), Answer::Code(b)) => {
                (a.language, &a.sha256) == (b.language, &b.sha256)
            }
            _ => false,
        };
        let (file, answer) = match answers.next() {
            Some(first) if answers.all(|other| same(&first, &other)) => {
                (Some(self.candidates[0].name.clone()), first)
            }
            Some(_) => {
                let names: Vec<&str> =
                    self.candidates.iter().map(|entry| &*entry.name).take(10).collect();
                let why = format!(
                    "more than one file could be the answer: {}. Keep one",
                    names.join(", ")
                );
                (None, Answer::Invalid(why))
            }
            None => {
                let there = if self.strays.is_empty() { "" } else { ". Also there: " };
                (
                    None,
                    Answer::Missing(format!(
                        "no source file is named {}{there}{}",
                        self.case, self.strays
                    )),
                )
            }
        };
        Submission {
            submitter: self.submitter.clone(),
            case: self.case.clone(),
            sample,
            file,
            answer,
        }
    }
}
