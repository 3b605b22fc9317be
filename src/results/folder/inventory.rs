//! The list of what a run wrote, by which the next run tells those files from the user's.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::draft::DraftFolder;
use super::names::{FEEDBACK, INVENTORY, RESULTS, SUMMARY};
use super::safe_names::SafeNames;
use super::survey::{self, FoundFile, Hashes};
use crate::files::{self, Links};
use crate::results::record::FORMAT;
use crate::results::scoring::Scoring;

/// What is known of the run in a folder. It is stored beside that run's files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inventory {
    format: u32,
    /// How the results were scored.
    pub scoring: Scoring,
    /// The files of the last run that finished.
    pub written: Hashes,
    /// The files of a run that has begun to replace those. Some may be in place already.
    pub pending: Hashes,
    /// The user's files that lie among the run's, and that the user has been told of.
    pub left: BTreeSet<String>,
    /// The names that the files would have, of a run that left no inventory.
    #[serde(skip)]
    unlisted: BTreeSet<String>,
}

/// Who gave a file its content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileOrigin {
    /// A run wrote it, and it is unchanged.
    Written,
    /// A run wrote it, and it was changed since.
    Edited,
    /// It seems to be of a run that left no inventory, so it may have been edited.
    Unlisted,
    /// No run wrote it.
    Foreign,
}

impl FileOrigin {
    /// Whether the file is a run's, with nothing of the user's in it as far as is known.
    pub fn is_the_runs_own(self) -> bool {
        matches!(self, FileOrigin::Written | FileOrigin::Unlisted)
    }
}

/// As much of `summary.json` as shows that a run wrote it, and for whom.
#[derive(Deserialize)]
struct StoredSummary {
    suite_sha256: String,
    submitters: Vec<StoredSubmitter>,
}

#[derive(Deserialize)]
struct StoredSubmitter {
    submitter: String,
}

impl Inventory {
    pub fn new(scoring: Scoring, written: Hashes) -> Inventory {
        Inventory {
            format: FORMAT,
            scoring,
            written,
            pending: Hashes::new(),
            left: BTreeSet::new(),
            unlisted: BTreeSet::new(),
        }
    }

    /// The inventory that `folder` holds, if it holds one that this release reads.
    pub fn read(folder: &Path) -> Option<Inventory> {
        let inventory: Inventory = read_json(&folder.join(INVENTORY))?;
        if inventory.format != FORMAT {
            return None;
        }
        Some(inventory)
    }

    /// The inventory that `folder` holds, or else one that is inferred from the summary in it.
    ///
    /// A run that left only a summary is taken to have written the files with the `usual_names`, and
    /// feedback for each of its submitters. With no summary either, the inventory is empty.
    pub fn of(folder: &Path, usual_names: &[&str]) -> Inventory {
        if let Some(inventory) = Inventory::read(folder) {
            return inventory;
        }
        let Some(summary) = read_json::<StoredSummary>(&folder.join(SUMMARY)) else {
            return Inventory::new(Scoring::default(), Hashes::new());
        };
        let mut inventory = Inventory::new(Scoring::of_suite(summary.suite_sha256), Hashes::new());
        inventory.unlisted = usual_names.iter().map(|&name| name.to_owned()).collect();
        let mut feedback_names = SafeNames::default();
        for StoredSubmitter { submitter } in summary.submitters {
            inventory
                .unlisted
                .insert(format!("{FEEDBACK}/{}", feedback_names.feedback_file(&submitter)));
        }
        inventory
    }

    /// Whether a run wrote a file of this name, or had begun to.
    pub fn lists(&self, name: &str) -> bool {
        self.written.contains_key(name) || self.pending.contains_key(name)
    }

    /// Takes the files in this subfolder off the list.
    pub fn forget(&mut self, subfolder: &str) {
        self.written.retain(|name, _| !Path::new(name).starts_with(subfolder));
        self.pending.retain(|name, _| !Path::new(name).starts_with(subfolder));
    }

    pub fn origin(&self, file: &FoundFile) -> FileOrigin {
        let Some(sha256) = &file.sha256 else { return FileOrigin::Foreign };
        let name = &file.name;
        if self.written.get(name) == Some(sha256) || self.pending.get(name) == Some(sha256) {
            FileOrigin::Written
        } else if self.lists(name) {
            FileOrigin::Edited
        } else if self.unlisted.contains(name) {
            FileOrigin::Unlisted
        } else {
            FileOrigin::Foreign
        }
    }

    /// Puts the inventory in `folder` in one step, by way of `draft`.
    pub fn write(&self, folder: &Path, draft: &DraftFolder) -> io::Result<()> {
        draft.write(INVENTORY, |file| Ok(serde_json::to_writer_pretty(file, self)?))?;
        let drafted = draft.path().join(INVENTORY);
        let results = folder.join(RESULTS);
        // The inventory names the students, so it is as private as their results.
        if results.is_file() {
            files::copy_access_nearby(&results, &drafted)?;
        }
        fs::rename(drafted, folder.join(INVENTORY))
    }
}

/// How the results in `folder` were scored. None if that is unknown, or if they were edited since.
pub fn scoring_of(folder: &Path) -> Option<Scoring> {
    let inventory = Inventory::of(folder, &[RESULTS]);
    let sha256 = survey::sha256(&folder.join(RESULTS))?;
    if inventory.unlisted.contains(RESULTS) || inventory.written.get(RESULTS) == Some(&sha256) {
        Some(inventory.scoring)
    } else {
        None
    }
}

/// The content of a JSON file. None if it cannot be read, or is not a `T`.
fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let file = files::open(path, Links::Follow).ok()?;
    serde_json::from_reader(BufReader::new(file)).ok()
}
