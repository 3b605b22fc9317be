//! Claiming an output folder, so that only one run at a time writes to it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::draft::DraftFolder;
use super::names::CODE;
use super::update;
use crate::error::Error;
use crate::files;
use crate::results::scoring::Scoring;

/// An output folder that no other run is writing to. It is released when it is dropped.
pub struct Folder {
    path: PathBuf,
    /// What the user must be told of their own files.
    notes: Vec<String>,
    /// Whether `code/` is the run's to write and to clear.
    owns_code: bool,
    _lock: File,
}

impl Folder {
    /// Makes the folder if need be, and locks it. If another run holds it, this calls `waiting` and
    /// then waits.
    pub fn claim(path: &Path, waiting: impl FnOnce()) -> Result<Folder, Error> {
        if path.exists() && !path.is_dir() {
            let why = format!("{}: is a file; give --out a folder", path.display());
            return Err(Error::Input(why));
        }
        let lock = lock(path, waiting).map_err(|cause| Error::unwritable(path, cause))?;
        Ok(Folder { path: path.to_owned(), notes: Vec::new(), owns_code: true, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves `code/` alone if one of the run's inputs lies inside it or holds it.
    pub fn spare_inputs(&mut self, inputs: &[PathBuf]) {
        let Ok(folder) = self.path.canonicalize() else { return };
        let code = folder.join(CODE);
        let code = code.canonicalize().unwrap_or(code);
        for input in inputs {
            let Ok(real) = input.canonicalize() else { continue };
            if real.starts_with(&code) || code.starts_with(&real) {
                self.owns_code = false;
                self.notes.push(format!(
                    "{} is not written, since it overlaps the input {}; to get it, give another --out",
                    self.path.join(CODE).display(),
                    input.display()
                ));
                return;
            }
        }
    }

    pub fn owns_code(&self) -> bool {
        self.owns_code
    }

    /// Makes a nameless temporary file on the folder's own disk.
    pub fn spool(&self) -> Result<File, Error> {
        tempfile::tempfile_in(&self.path).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Makes a whole run's files in a draft, through `fill`, and only then moves them into place.
    ///
    /// `usual_names` are the names that any run's files may have, whether or not this run has them.
    pub fn publish(
        &mut self,
        scoring: &Scoring,
        usual_names: &[&str],
        fill: impl FnOnce(&DraftFolder) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = &self.path;
        let draft = DraftFolder::new(path).map_err(|cause| Error::unwritable(path, cause))?;
        fill(&draft).map_err(|cause| Error::unwritable(path, cause))?;
        update::apply(path, &draft, scoring, usual_names, self.owns_code, &mut self.notes)
    }

    /// Sentences that say where the user's own files are after `publish`. There may be some even if
    /// that failed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn lock(path: &Path, waiting: impl FnOnce()) -> io::Result<File> {
    files::create_folder(path)?;
    let lock = File::open(path)?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            waiting();
            lock.lock()?;
        }
        // Some network file systems lock no folders. Each file is still replaced in one step.
        Err(TryLockError::Error(cause)) => {
            tracing::debug!(?path, ?cause, "the output folder cannot be locked");
        }
    }
    Ok(lock)
}
