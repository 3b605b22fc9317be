//! `kept-1/`, `kept-2/` and so on: the user's files whose names a run needed. No run changes these.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files::{self, Links};

/// One run's folder of kept files. It is made only once there is something to keep.
pub struct KeptFolder<'a> {
    /// The output folder, which the files are kept from and this folder is in.
    output: &'a Path,
    /// None until the folder has been made.
    folder: Option<PathBuf>,
}

impl KeptFolder<'_> {
    pub fn new(output: &Path) -> KeptFolder<'_> {
        KeptFolder { output, folder: None }
    }

    /// Copies a file that the run will write over, and returns where the copy is.
    ///
    /// The file itself stays, so that the new content gets its links and its mode.
    pub fn copy(&mut self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.create_once()?;
        copy_into(self.output, name, &folder)
            .and_then(|copy| copy.sync_all())
            .map_err(|cause| self.give_up(name, cause))?;
        Ok(folder.join(name))
    }

    /// Moves something that cannot be written over, such as a folder, and returns where it now is.
    pub fn take(&mut self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.create_once()?;
        make_parent(self.output, name, &folder)
            .and_then(|()| fs::rename(self.output.join(name), folder.join(name)))
            .map_err(|cause| self.give_up(name, cause))?;
        Ok(folder.join(name))
    }

    /// The path of the folder, which the first call makes.
    fn create_once(&mut self) -> Result<PathBuf, Error> {
        if let Some(folder) = &self.folder {
            return Ok(folder.clone());
        }
        let folder = new_numbered_folder(self.output, "kept-")
            .map_err(|cause| Error::unwritable(self.output, cause))?;
        self.folder = Some(folder.clone());
        Ok(folder)
    }

    /// Removes the folder if nothing is in it yet, and returns the error for a file that was not kept.
    fn give_up(&self, name: &str, cause: io::Error) -> Error {
        if let Some(folder) = &self.folder {
            let _ = fs::remove_dir(folder);
        }
        let cause = io::Error::other(format!("what it holds now could not be kept: {cause}"));
        Error::unwritable(&self.output.join(name), cause)
    }
}

/// Makes a folder in `parent` that is named by `prefix` and the first free number.
pub fn new_numbered_folder(parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let folder = parent.join(format!("{prefix}{number}"));
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(cause),
        }
    }
}

/// Copies the file `name` from one folder to another. The copy is never more open than the original.
pub fn copy_into(from: &Path, name: &str, to: &Path) -> io::Result<File> {
    let original = from.join(name);
    let path = to.join(name);
    let mut content = files::open(&original, Links::Follow).map_err(io::Error::other)?;
    make_parent(from, name, to)?;
    let mut copy = File::options().write(true).create_new(true).mode(0o600).open(&path)?;
    io::copy(&mut content, &mut copy)?;
    copy.set_modified(content.metadata()?.modified()?)?;
    files::copy_access_nearby(&original, &path)?;
    Ok(copy)
}

/// For a name such as `feedback/ada.txt`, makes its folders in `to`, as private as those in `from`.
fn make_parent(from: &Path, name: &str, to: &Path) -> io::Result<()> {
    let Some((parent, _)) = name.rsplit_once('/') else { return Ok(()) };
    let folder = to.join(parent);
    if folder.is_dir() {
        return Ok(());
    }
    make_parent(from, parent, to)?;
    DirBuilder::new().mode(0o700).create(&folder)?;
    files::copy_access_nearby(&from.join(parent), &folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_is_taken_leads_to_the_next_number() {
        let parent = tempfile::tempdir().unwrap();
        let parent = parent.path();
        fs::write(parent.join("kept-1"), "").unwrap();
        assert_eq!(new_numbered_folder(parent, "kept-").unwrap(), parent.join("kept-2"));
        let error = new_numbered_folder(&parent.join("absent"), "kept-").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
    }
}
