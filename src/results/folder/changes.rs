//! Deciding what a new run does with each thing that it finds in the output folder.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::inventory::{FileOrigin, Inventory};
use super::names::RESULTS;
use super::survey::{self, FoundFile, Hashes};

/// What the new run does with something that it finds in the folder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileAction {
    /// It already has the new content.
    Reuse,
    /// The new run needs its name.
    Replace,
    /// It is of the old run, and the new run has no such file.
    Remove,
    /// It is the user's, and is not in the way.
    Leave,
}

/// Something in the folder, whose it is, and what is to become of it.
pub struct FileChange {
    pub file: FoundFile,
    pub origin: FileOrigin,
    pub action: FileAction,
}

impl FileChange {
    /// Whether the change takes away something of the old run's that `previous/` must then hold: its
    /// results, a file that the new run lacks, or a file that may have been edited unnoticed.
    pub fn calls_for_an_archive(&self) -> bool {
        match self.action {
            FileAction::Reuse | FileAction::Leave => false,
            FileAction::Remove => true,
            FileAction::Replace => match self.origin {
                FileOrigin::Foreign => false,
                FileOrigin::Unlisted => true,
                FileOrigin::Written | FileOrigin::Edited => self.file.name == RESULTS,
            },
        }
    }
}

/// Decides on everything in `folder` that has a name of the old run's, of the new run's, or of any
/// run's. Nothing else is looked at.
pub fn decide(
    folder: &Path,
    old: &Inventory,
    new: &Hashes,
    usual_names: &[&str],
) -> io::Result<Vec<FileChange>> {
    let found = survey::find(folder, |name| {
        usual_names.contains(&name)
            || old.lists(name)
            || new.contains_key(name)
            || has_folder_named(new, name)
    })?;
    let found_names: HashSet<String> = found.iter().map(|file| file.name.clone()).collect();
    let mut changes = Vec::new();
    for file in found {
        let origin = old.origin(&file);
        changes.push(FileChange { action: action(&file, origin, new), origin, file });
    }
    // A file system that ignores letter case lists `Grades.csv`, and opens it as `grades.csv`.
    for name in new.keys() {
        let path = folder.join(name);
        if !found_names.contains(name) && path.is_file() {
            let file = FoundFile::at(path, name.clone());
            changes.push(FileChange {
                action: FileAction::Replace,
                origin: old.origin(&file),
                file,
            });
        }
    }
    Ok(changes)
}

fn action(file: &FoundFile, origin: FileOrigin, new: &Hashes) -> FileAction {
    if let Some(new_sha256) = new.get(&file.name) {
        let is_up_to_date = file.sha256.as_ref() == Some(new_sha256);
        return if is_up_to_date { FileAction::Reuse } else { FileAction::Replace };
    }
    if has_folder_named(new, &file.name) {
        return FileAction::Replace;
    }
    // A link is the user's, whoever wrote what it leads to.
    if origin.is_the_runs_own() && !file.path.is_symlink() {
        FileAction::Remove
    } else {
        FileAction::Leave
    }
}

/// Whether any of these files is inside a folder of this name.
fn has_folder_named(files: &Hashes, name: &str) -> bool {
    let prefix = format!("{name}/");
    let first_from_there = files.range(prefix.clone()..).next();
    first_from_there.is_some_and(|(file, _)| file.starts_with(&prefix))
}
