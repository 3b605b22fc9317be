//! Putting a drafted run in place of what the output folder holds.
//!
//! All that must survive is copied first, so a run that fails or is killed at any point loses nothing.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::changes::{self, FileAction, FileChange};
use super::draft::DraftFolder;
use super::inventory::{FileOrigin, Inventory};
use super::kept::KeptFolder;
use super::names::{CODE, INVENTORY, PREVIOUS, RESULTS};
use super::previous::{self, note_move};
use super::survey::{self, Hashes};
use crate::error::Error;
use crate::files;
use crate::results::scoring::Scoring;

/// A note names at most this many of the files of a run that left no inventory.
const UNLISTED_SHOWN: usize = 10;

/// The replacement of one run by another.
struct FolderUpdate<'a> {
    folder: &'a Path,
    /// The names that any run's files may have.
    usual_names: &'a [&'a str],
    old: Inventory,
    /// The drafted files.
    new: Hashes,
    changes: Vec<FileChange>,
}

/// Moves the draft's files into `folder`. What the user must be told is added to `notes`.
///
/// Unless the run `owns_code`, what `code/` holds stays there, and is the user's from now on.
pub fn apply(
    folder: &Path,
    draft: &DraftFolder,
    scoring: &Scoring,
    usual_names: &[&str],
    owns_code: bool,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let update = FolderUpdate::plan(folder, draft, usual_names, owns_code)
        .map_err(|cause| Error::unwritable(folder, cause))?;
    update.unshare_hard_links()?;
    let mut kept = KeptFolder::new(folder);
    update.keep_users_files(&mut kept, notes)?;
    keep_unreadable_inventory(folder, &mut kept, notes)?;
    if update.must_archive() {
        tracing::debug!(?folder, "the old run differs from the new, so it is copied to previous/");
        update.archive(&mut kept, notes)?;
    }
    update.write_pending_inventory(draft)?;
    update.replace_files(draft)?;
    update.write_final_inventory(draft, scoring, notes)
}

impl<'a> FolderUpdate<'a> {
    fn plan(
        folder: &'a Path,
        draft: &DraftFolder,
        usual_names: &'a [&'a str],
        owns_code: bool,
    ) -> io::Result<FolderUpdate<'a>> {
        let mut old = Inventory::of(folder, usual_names);
        if !owns_code {
            old.forget(CODE);
        }
        let new = survey::hashes(draft.path())?;
        let changes = changes::decide(folder, &old, &new, usual_names)?;
        for FileChange { file, origin, action } in &changes {
            if *origin != FileOrigin::Written || *action == FileAction::Remove {
                tracing::debug!(file.name, ?origin, ?action, "found in the output folder");
            }
        }
        Ok(FolderUpdate { folder, usual_names, old, new, changes })
    }

    fn with_action(&self, action: FileAction) -> impl Iterator<Item = &FileChange> {
        self.changes.iter().filter(move |change| change.action == action)
    }

    /// The new run's files. One of the user's that happens to have the drafted content stays theirs.
    fn own_files(&self) -> Hashes {
        let mut own = self.new.clone();
        for FileChange { file, origin, .. } in self.with_action(FileAction::Reuse) {
            if *origin == FileOrigin::Foreign {
                own.remove(&file.name);
            }
        }
        own
    }

    /// Makes sure that writing over a file cannot change its twin in `previous/`.
    fn unshare_hard_links(&self) -> Result<(), Error> {
        for FileChange { file, .. } in self.with_action(FileAction::Replace) {
            previous::unshare(self.folder, file)
                .map_err(|cause| Error::unwritable(&self.folder.join(PREVIOUS), cause))?;
        }
        Ok(())
    }

    /// Saves whatever the user made or edited under a name that the new run needs.
    fn keep_users_files(
        &self,
        kept: &mut KeptFolder,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        for FileChange { file, origin, .. } in self.with_action(FileAction::Replace) {
            if origin.is_the_runs_own() {
                continue;
            }
            let can_be_written_over = self.new.contains_key(&file.name) && file.path.is_file();
            let place =
                if can_be_written_over { kept.copy(&file.name)? } else { kept.take(&file.name)? };
            note_move(&file.path, *origin, &place, notes);
        }
        Ok(())
    }

    /// Whether the old run has anything that the new one lacks, and that `previous/` lacks too.
    fn must_archive(&self) -> bool {
        !self.was_archived_by_an_interrupted_run()
            && self.changes.iter().any(FileChange::calls_for_an_archive)
    }

    /// Whether a run got as far as copying the old results to `previous/`, but did not replace them.
    fn was_archived_by_an_interrupted_run(&self) -> bool {
        if self.old.pending.is_empty() {
            return false;
        }
        let archived = survey::sha256(&self.folder.join(PREVIOUS).join(RESULTS));
        archived.is_some() && archived == survey::sha256(&self.folder.join(RESULTS))
    }

    /// Copies the old run to `previous/`.
    fn archive(&self, kept: &mut KeptFolder, notes: &mut Vec<String>) -> Result<(), Error> {
        let previous = self.folder.join(PREVIOUS);
        if previous.exists() && !previous.is_dir() {
            note_move(&previous, FileOrigin::Foreign, &kept.take(PREVIOUS)?, notes);
        }
        let mut old_run = Vec::new();
        let mut unlisted = Vec::new();
        for FileChange { file, origin, action } in &self.changes {
            if *origin != FileOrigin::Foreign {
                old_run.push(file.name.as_str());
            }
            let goes_away = matches!(action, FileAction::Replace | FileAction::Remove);
            if *origin == FileOrigin::Unlisted && goes_away {
                unlisted.push(file.name.as_str());
            }
        }
        // A run that had no inventory gets none, since it is still unknown what was edited.
        let scoring = if unlisted.is_empty() { Some(self.old.scoring.clone()) } else { None };
        previous::archive(self.folder, &old_run, scoring, self.usual_names, notes)
            .map_err(|cause| Error::unwritable(&previous, cause))?;
        if !unlisted.is_empty() {
            notes.push(unlisted_note(&previous, &unlisted));
        }
        Ok(())
    }

    /// Lists the new files beside the old, so that the next run knows both if this one is killed.
    fn write_pending_inventory(&self, draft: &DraftFolder) -> Result<(), Error> {
        let mut inventory = self.old.clone();
        inventory.pending = self.own_files();
        for FileChange { file, origin, .. } in &self.changes {
            if *origin == FileOrigin::Unlisted
                && let Some(sha256) = &file.sha256
            {
                inventory.written.insert(file.name.clone(), sha256.clone());
            }
        }
        inventory.write(self.folder, draft).map_err(|cause| Error::unwritable(self.folder, cause))
    }

    fn replace_files(&self, draft: &DraftFolder) -> Result<(), Error> {
        for FileChange { file, .. } in self.with_action(FileAction::Remove) {
            fs::remove_file(&file.path).map_err(|cause| Error::unwritable(&file.path, cause))?;
        }
        for name in self.names_to_install() {
            let path = self.folder.join(&name);
            files::install(&draft.path().join(name), &path)
                .map_err(|cause| Error::unwritable(&path, cause))?;
        }
        self.remove_emptied_folders_of_code();
        Ok(())
    }

    /// A tool would take an empty folder in `code/` for a submission.
    fn remove_emptied_folders_of_code(&self) {
        for FileChange { file, .. } in self.with_action(FileAction::Remove) {
            for parent in Path::new(&file.name).ancestors().skip(1) {
                // A folder that still holds something cannot be removed.
                if !parent.starts_with(CODE) || fs::remove_dir(self.folder.join(parent)).is_err() {
                    break;
                }
            }
        }
    }

    /// The drafted files that the folder does not hold already, in the order of their installation.
    fn names_to_install(&self) -> Vec<String> {
        let mut to_install = self.new.clone();
        for FileChange { file, .. } in self.with_action(FileAction::Reuse) {
            to_install.remove(&file.name);
        }
        let mut names: Vec<String> = to_install.into_keys().collect();
        // The results go last: while they are the old ones, so is the run.
        names.sort_by_key(|name| name == RESULTS);
        names
    }

    /// Lists the new run alone, and tells the user once of each file of theirs that lies among it.
    fn write_final_inventory(
        &self,
        draft: &DraftFolder,
        scoring: &Scoring,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        let mut inventory = Inventory::new(scoring.clone(), self.own_files());
        for FileChange { file, .. } in self.with_action(FileAction::Leave) {
            inventory.left.insert(file.name.clone());
            if !self.old.left.contains(&file.name) {
                let path = file.path.display();
                notes.push(format!("{path} is no part of this run, and is left where it is"));
            }
        }
        inventory
            .write(self.folder, draft)
            .and_then(|()| File::open(self.folder)?.sync_all())
            .map_err(|cause| Error::unwritable(self.folder, cause))
    }
}

/// Saves whatever has the inventory's name, if it is not an inventory that this release reads.
fn keep_unreadable_inventory(
    folder: &Path,
    kept: &mut KeptFolder,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let path = folder.join(INVENTORY);
    if path.symlink_metadata().is_ok() && Inventory::read(folder).is_none() {
        let place = kept.take(INVENTORY)?;
        notes.push(format!("{} could not be read; it is now {}", path.display(), place.display()));
    }
    Ok(())
}

/// One note for all the replaced files of a run that left no inventory.
fn unlisted_note(previous: &Path, names: &[&str]) -> String {
    let mut shown = Vec::new();
    for name in names.iter().take(UNLISTED_SHOWN) {
        shown.push(previous.join(name).display().to_string());
    }
    if names.len() > UNLISTED_SHOWN {
        shown.push(format!("and {} more beside them", names.len() - UNLISTED_SHOWN));
    }
    format!("the earlier run's files, with any changes of yours, are now {}", shown.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_names_ten_files_and_counts_the_rest() {
        assert!(unlisted_note(Path::new("p"), &["a"; 10]).ends_with("p/a, p/a"));
        let note = unlisted_note(Path::new("p"), &["a"; 13]);
        assert!(note.ends_with("p/a, and 3 more beside them"));
        assert_eq!(note.matches("p/a").count(), 10);
    }
}
