//! Finding submissions in folders, archives, course platforms' downloads and sample files.

mod around;
mod attempts;
mod choose;
mod helpers;
pub mod layout;
pub mod naming;
pub mod source;
pub mod tree;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use crate::course::download::Platform;
use crate::model::samples::{self, SampleFile};
use attempts::Input;
use choose::Slot;
pub use choose::{FileNote, Handling, single};
pub use naming::{case_named_by, language_of};
use tree::{Entry, Spool};

use crate::digest;
use crate::error::Error;
use crate::submission::Submission;
use crate::suite::{Case, Suite};

/// The cases that are being graded.
#[derive(Clone, Copy)]
pub struct SelectedCases<'a> {
    pub suite: &'a Suite,
    /// Those of `--case`, or else all of the suite's.
    pub cases: &'a [&'a Case],
}

impl<'a> SelectedCases<'a> {
    /// The case for an answer that names none: the only one that is being graded.
    pub fn default_case(self) -> Option<&'a Case> {
        self.cases.first().copied().filter(|_| self.cases.len() == 1)
    }
}

/// All that one submitter handed in, in one path.
#[derive(Clone, Default)]
pub struct Bundle {
    pub submitter: String,
    pub name: Option<String>,
    pub platform: Option<Platform>,
    pub files: Vec<Entry>,
}

impl Bundle {
    fn note(&self, path: &str, handling: Handling, why: String) -> FileNote {
        let (submitter, path) = (self.submitter.clone(), path.to_owned());
        FileNote { submitter, path, handling, why, platform: self.platform }
    }
}

/// One of `of` equal parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, of: 1 };

    /// The places in the whole run of the submissions that this shard grades.
    pub fn places(self, total: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.number - 1..total).step_by(self.of)
    }
}

/// What there is to grade. Libraries and samples are read only as their turn comes.
pub struct Intake<'a> {
    wanted: SelectedCases<'a>,
    slots: Vec<Slot>,
    sample_files: Vec<SampleFile>,
    /// What became of each file.
    pub notes: Vec<FileNote>,
    /// Inputs that could not be read. The rest are graded all the same.
    pub problems: Vec<Error>,
    pub warnings: Vec<String>,
}

impl<'a> Intake<'a> {
    pub fn survey(paths: &[PathBuf], wanted: SelectedCases<'a>, output: &Path) -> Intake<'a> {
        let (mut problems, mut warnings) = (Vec::new(), Vec::new());
        let (mut inputs, mut sample_files) = (Vec::new(), Vec::new());
        let mut spool = Spool::default();
        for path in each_once(paths) {
            if samples::is_sample_file(path) {
                match SampleFile::survey(path, wanted, &mut problems, &mut warnings) {
                    Ok(file) => sample_files.push(file),
                    Err(problem) => problems.push(problem),
                }
                continue;
            }
            let (name, entries) = match tree::list(path, output, &mut spool, &mut problems) {
                Ok(listed) => listed,
                Err(problem) => {
                    problems.push(problem);
                    continue;
                }
            };
            let mut notes = Vec::new();
            let mut bundles = layout::bundles(&name, entries, wanted, &mut spool, &mut notes);
            if bundles.is_empty() {
                problems.push(Error::Input(format!(
                    "{}: holds no submissions. Give a course platform's download, a folder for each \
                     submitter, or a .jsonl file of samples",
                    path.display()
                )));
            }
            for bundle in &mut bundles {
                bundle.files = tree::unpack_inner(std::mem::take(&mut bundle.files), &mut spool);
            }
            inputs.push(Input { path: path.display().to_string(), bundles, notes });
        }
        let mut notes = Vec::new();
        let slots = attempts::settle(inputs, wanted, &mut notes);
        Intake { wanted, slots, sample_files, notes, problems, warnings }
    }

    pub fn len(&self) -> usize {
        self.slots.len() + self.sample_files.iter().map(|file| file.samples).sum::<usize>()
    }

    /// The ids of the cases for which anything was handed in.
    pub fn needed(&self) -> BTreeSet<&str> {
        let filled =
            self.slots.iter().filter(|slot| !slot.is_missing()).map(|slot| &slot.submission.case);
        filled
            .chain(self.sample_files.iter().flat_map(|file| &file.cases))
            .map(String::as_str)
            .collect()
    }

    /// `inputs_sha256`: the same for two runs on the same inputs, wherever those are kept.
    ///
    /// Stored shards hold it, so the text that is hashed is part of format 1 and must not change.
    pub fn sha256(&self) -> String {
        let mut parts = Vec::new();
        for Slot { submission, .. } in &self.slots {
            let code = match submission.code() {
                Some(code) => format!("Some({})", digest::quoted(&code.sha256)),
                None => "None".to_owned(),
            };
            let submitter = digest::quoted(&submission.submitter);
            parts.push(format!("({submitter}, {}, {code})", digest::quoted(&submission.case)));
        }
        parts.extend(self.sample_files.iter().map(|file| file.sha256.clone()));
        digest::sha256_of_parts(parts)
    }

    /// A shard's submissions, each with the sample number that it has in the whole run.
    pub fn submissions(&self, shard: Shard) -> impl Iterator<Item = Submission> + Send {
        let mut counts: HashMap<(String, String), usize> = HashMap::new();
        let slots = self.slots.iter().map(|slot| (slot.submission.clone(), Pending::Slot(slot)));
        let samples = self.sample_files.iter().flat_map(|file| file.read(self.wanted));
        let samples = samples.map(|sample| (sample.heading(), Pending::Sample(sample)));
        let numbered = slots.chain(samples).map(move |(heading, pending)| {
            let count = counts.entry((heading.submitter, heading.case)).or_default();
            *count += 1;
            (*count - 1, pending)
        });
        let own = numbered.take(self.len()).skip(shard.number - 1).step_by(shard.of);
        own.map(|(sample, pending)| match pending {
            Pending::Slot(slot) => Submission { sample, ..slot.read() },
            Pending::Sample(reply) => Submission { sample, ..reply.into_submission() },
        })
    }
}

/// The paths in their order. One that is given twice takes its last place, since the last counts.
fn each_once(paths: &[PathBuf]) -> Vec<&PathBuf> {
    let mut seen = HashSet::new();
    let mut kept: Vec<&PathBuf> = paths.iter().rev().collect();
    kept.retain(|path| seen.insert(path.canonicalize().unwrap_or(path.to_path_buf())));
    kept.reverse();
    kept
}

/// A submission that has not been read yet, and may be another shard's.
enum Pending<'a> {
    Slot(&'a Slot),
    Sample(samples::Sample<'a>),
}
