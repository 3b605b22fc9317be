//! The output folder, which holds one run and loses nothing: no earlier run, and no file of the user's.

mod draft;
mod feedback_names;
mod inventory;
mod kept;
mod previous;
mod records;
mod survey;
mod update;

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub use self::draft::Draft;
pub use self::feedback_names::FeedbackNames;
pub use self::inventory::scoring_of;
pub use self::records::read_records;
use super::earlier::Scoring;
use crate::error::Error;
use crate::files;

pub const RESULTS: &str = "results.jsonl";
pub const SUMMARY: &str = "summary.json";
pub const FEEDBACK: &str = "feedback";
/// The usual names of a run's files.
const OUTPUTS: [&str; 9] = [
    RESULTS,
    SUMMARY,
    "shard.json",
    "report.html",
    "grades.csv",
    "files.csv",
    "junit.xml",
    "gradebook.csv",
    FEEDBACK,
];

/// An output folder that no other run is writing to.
pub struct Folder {
    path: PathBuf,
    /// What the user must be told of their own files.
    notes: Vec<String>,
    _lock: File,
}

impl Folder {
    /// Calls `waiting` first if another run holds the folder.
    pub fn claim(path: &Path, waiting: impl FnOnce()) -> Result<Folder, Error> {
        if path.exists() && !path.is_dir() {
            return Err(Error::Input(format!(
                "{}: is a file; give --out a folder",
                path.display()
            )));
        }
        let lock = lock(path, waiting).map_err(|cause| Error::unwritable(path, cause))?;
        Ok(Folder { path: path.to_owned(), notes: Vec::new(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A nameless file on the folder's own disk.
    pub fn spool(&self) -> Result<File, Error> {
        tempfile::tempfile_in(&self.path).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Makes a whole run's files aside, through `fill`, and only then moves them into place.
    pub fn publish(
        &mut self,
        scoring: &Scoring,
        fill: impl FnOnce(&Draft) -> io::Result<()>,
    ) -> Result<(), Error> {
        let draft = Draft::new(&self.path).map_err(|cause| Error::unwritable(&self.path, cause))?;
        fill(&draft).map_err(|cause| Error::unwritable(&self.path, cause))?;
        update::apply(&self.path, &draft, scoring, &mut self.notes)
    }

    /// Where the user's own files are after `publish`. There may be notes even if that failed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn lock(path: &Path, waiting: impl FnOnce()) -> io::Result<File> {
    files::create_folder(path)?;
    let lock = File::open(path)?;
    // Some network file systems lock no folders. Each file is still replaced in one step.
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        waiting();
        lock.lock()?;
    }
    Ok(lock)
}
