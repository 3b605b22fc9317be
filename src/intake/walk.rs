//! A folder on disk as a flat list of entries. No link inside the folder is followed.

use std::io;
use std::path::{Path, PathBuf};

use super::entry::{Content, Entry, Obstacle};
use super::naming::is_clutter;
use crate::error::Error;
use crate::files::{self, ReadError};
use crate::text;

const MAX_FOLDER_DEPTH: usize = 24;

/// Lists all that is below `folder`, whose path must be canonical.
///
/// `output` is the folder for the results, which is left out, since it may be inside the folder
/// that is being graded. An inner folder that cannot be listed is added to `problems`.
pub fn entries(folder: &Path, output: &Path, problems: &mut Vec<Error>) -> io::Result<Vec<Entry>> {
    let mut walk = FolderWalk { found: Vec::new(), problems, output: output.canonicalize().ok() };
    walk.add_folder(folder, "")?;
    Ok(walk.found)
}

/// Refuses the folder with this entry name if it is nested too deeply to be opened.
pub fn check_depth(name: &str) -> Result<(), Obstacle> {
    if name.matches('/').count() >= MAX_FOLDER_DEPTH {
        return Err(Obstacle::over_limit(&format!("{MAX_FOLDER_DEPTH} nested folders")));
    }
    Ok(())
}

/// A listing in progress.
struct FolderWalk<'a> {
    found: Vec<Entry>,
    problems: &'a mut Vec<Error>,
    /// The canonical path of the results' folder, if that exists yet.
    output: Option<PathBuf>,
}

impl FolderWalk<'_> {
    /// `prefix` is the folder's entry name with a closing `/`, and is empty for the top folder.
    fn add_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        let paths = files::list(folder)?;
        if paths.is_empty() && !prefix.is_empty() {
            self.found.push(Entry::new(prefix.to_owned(), Content::Ignored("an empty folder")));
        }
        for path in paths {
            if self.output.as_ref() != Some(&path) {
                self.add_path(path, prefix);
            }
        }
        Ok(())
    }

    fn add_path(&mut self, path: PathBuf, prefix: &str) {
        let file_name = text::file_name(&path);
        let name = format!("{prefix}{file_name}");
        if is_clutter(&file_name, !prefix.is_empty()) {
            self.found.push(Entry::new(name, Content::Ignored("clutter")));
            return;
        }
        let content = match path.symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => Content::Unreadable(ReadError::Link.into()),
            Ok(metadata) if metadata.is_dir() => match self.add_inner_folder(&path, &name) {
                Ok(()) => return,
                Err(obstacle) => Content::Unreadable(obstacle),
            },
            Ok(_) => Content::OnDisk(path),
            Err(cause) => Content::Unreadable(ReadError::Io(cause).into()),
        };
        self.found.push(Entry::new(name, content));
    }

    fn add_inner_folder(&mut self, path: &Path, name: &str) -> Result<(), Obstacle> {
        check_depth(name)?;
        let Err(cause) = self.add_folder(path, &format!("{name}/")) else { return Ok(()) };
        // A path that is too long is the submitter's doing, and no problem with the user's input.
        if cause.raw_os_error() != Some(libc::ENAMETOOLONG) {
            self.problems.push(Error::unreadable(path, &cause));
        }
        Err(ReadError::Io(cause).into())
    }
}
