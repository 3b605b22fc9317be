//! Finding submissions in what the user names.

mod choose;
mod folder;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use choose::Slot;
pub use choose::case_named_by;

use crate::error::Error;
use crate::files::{Links, ReadError};
use crate::submission::{Answer, Code, Language, Submission};
use crate::suite::{Case, Suite};

/// The cases that are being graded.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub suite: &'a Suite,
    /// The case of `--case`. A file whose path names no case is for it.
    pub only: Option<&'a Case>,
}

impl<'a> Wanted<'a> {
    pub fn cases(self) -> Vec<&'a Case> {
        self.only.map_or_else(|| self.suite.cases.iter().collect(), |case| vec![case])
    }
}

/// All that one submitter handed in.
struct Bundle {
    submitter: String,
    files: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    /// Its path inside the bundle.
    name: String,
    path: PathBuf,
}

/// Which files answer which case. No file is read until its submission is drawn.
#[derive(Default)]
pub struct Intake {
    slots: Vec<Slot>,
    /// Inputs that could not be read. The rest are graded all the same.
    pub problems: Vec<Error>,
}

impl Intake {
    pub fn survey(paths: &[PathBuf], wanted: Wanted) -> Intake {
        let mut intake = Intake::default();
        let mut seen = HashSet::new();
        for path in paths
            .iter()
            .filter(|path| seen.insert(path.canonicalize().unwrap_or(path.to_path_buf())))
        {
            match folder::bundles(path, wanted, &mut intake.problems) {
                Ok(bundles) => {
                    intake.slots.extend(bundles.iter().flat_map(|b| choose::slots(b, wanted)))
                }
                Err(problem) => intake.problems.push(problem),
            }
        }
        // A case is missing only if none of the inputs has it, and then it is missing once.
        let key = |slot: &Slot| (slot.submitter.clone(), slot.case.clone());
        let mut settled: HashSet<_> =
            intake.slots.iter().filter(|s| s.is_filled()).map(key).collect();
        intake.slots.retain(|slot| slot.is_filled() || settled.insert(key(slot)));
        intake
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether anything was handed in for a case.
    pub fn needs(&self, case: &Case) -> bool {
        self.slots.iter().any(|slot| slot.case == case.id && slot.is_filled())
    }

    pub fn submissions(&self) -> impl Iterator<Item = Submission> + Send {
        let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
        self.slots.iter().map(move |slot| {
            let count = counts.entry((&slot.submitter, &slot.case)).or_default();
            *count += 1;
            slot.read(*count - 1)
        })
    }
}

/// Reads one file as an answer. `name` is what the submitter knows it by.
pub fn read_answer(path: &Path, name: &str) -> Answer {
    let Some(language) = Language::of_path(Path::new(name)) else {
        return Answer::Invalid(format!("{name} is not a {} file", Language::EXTENSIONS));
    };
    match Code::read(path, language, Links::Refuse) {
        Ok(code) => Answer::Code(code),
        // A submitter can set a file's mode, so that must not become the grader's error.
        Err(ReadError::Io(cause)) if cause.kind() != std::io::ErrorKind::PermissionDenied => {
            Answer::Unreadable(format!("cannot read {}: {cause}", path.display()))
        }
        Err(cause) => Answer::Invalid(format!("{name} cannot be graded: {cause}")),
    }
}
