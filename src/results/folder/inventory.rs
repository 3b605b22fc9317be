//! The list of what a run wrote, by which the next run tells those files from the user's.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::survey::{self, Entry, Hashes};
use super::{Draft, FEEDBACK, FeedbackNames, OUTPUTS, RESULTS, SUMMARY};
use crate::files::{self, Links};
use crate::results::FORMAT;
use crate::results::earlier::Scoring;

pub const INVENTORY: &str = ".mutagrade-inventory.json";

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
    /// The names of the files of a run that left no inventory.
    #[serde(skip)]
    unlisted: BTreeSet<String>,
}

/// Who gave a file its content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A run wrote it, and it is unchanged.
    Written,
    /// A run wrote it, and it was changed since.
    Edited,
    /// It seems to be of a run that left no inventory, so it may have been edited.
    Unlisted,
    /// No run wrote it.
    Foreign,
}

/// As much of `summary.json` as shows that a run wrote it, and for whom.
#[derive(Deserialize)]
struct Summary {
    suite_sha256: String,
    submitters: Vec<SummaryRow>,
}

#[derive(Deserialize)]
struct SummaryRow {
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
        (inventory.format == FORMAT).then_some(inventory)
    }

    /// The inventory that `folder` holds, or else what its summary shows of the run in it.
    pub fn of(folder: &Path) -> Inventory {
        if let Some(inventory) = Inventory::read(folder) {
            return inventory;
        }
        let mut inventory = Inventory::new(Scoring::default(), Hashes::new());
        let Some(summary) = read_json::<Summary>(&folder.join(SUMMARY)) else {
            return inventory;
        };
        inventory.scoring = Scoring::of_suite(summary.suite_sha256);
        inventory.unlisted.extend(OUTPUTS.map(str::to_owned));
        let mut names = FeedbackNames::default();
        for row in summary.submitters {
            let name = names.assign(&row.submitter);
            inventory.unlisted.insert(format!("{FEEDBACK}/{name}"));
        }
        inventory
    }

    /// Whether a run's file has had this name, or usually has.
    pub fn covers(&self, name: &str) -> bool {
        OUTPUTS.contains(&name)
            || self.written.contains_key(name)
            || self.pending.contains_key(name)
    }

    pub fn origin(&self, entry: &Entry) -> Origin {
        let Some(sha256) = &entry.sha256 else { return Origin::Foreign };
        let listed = [self.written.get(&entry.name), self.pending.get(&entry.name)];
        if listed.contains(&Some(sha256)) {
            Origin::Written
        } else if listed.iter().any(Option::is_some) {
            Origin::Edited
        } else if self.unlisted.contains(&entry.name) {
            Origin::Unlisted
        } else {
            Origin::Foreign
        }
    }

    /// Puts the inventory in `folder`, by way of `draft`.
    pub fn write(&self, folder: &Path, draft: &Draft) -> io::Result<()> {
        draft.write(INVENTORY, |file| Ok(serde_json::to_writer_pretty(file, self)?))?;
        let (drafted, results) = (draft.path().join(INVENTORY), folder.join(RESULTS));
        // It names the students, so it is as private as their results.
        if results.is_file() {
            files::copy_access_nearby(&results, &drafted)?;
        }
        fs::rename(drafted, folder.join(INVENTORY))
    }
}

/// How the results in `folder` were scored. None if that is unknown, or if they were edited since.
pub fn scoring_of(folder: &Path) -> Option<Scoring> {
    let inventory = Inventory::of(folder);
    let sha256 = survey::sha256(&folder.join(RESULTS))?;
    let is_known =
        inventory.unlisted.contains(RESULTS) || inventory.written.get(RESULTS) == Some(&sha256);
    is_known.then_some(inventory.scoring)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_reader(BufReader::new(files::open(path, Links::Follow).ok()?)).ok()
}
