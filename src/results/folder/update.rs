//! Putting a drafted run in place of what the output folder holds.
//!
//! All that must survive is copied first, so a run that fails or is killed at any point loses nothing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::inventory::{INVENTORY, Inventory, Origin};
use super::kept::Kept;
use super::previous::{self, PREVIOUS, moved_note};
use super::survey::{self, Entry, Hashes};
use super::{Draft, RESULTS};
use crate::error::Error;
use crate::files;
use crate::results::earlier::Scoring;

const UNLISTED_SHOWN: usize = 10;

/// What the new run does with something that it finds in the folder.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    /// It already has the new content.
    Reuse,
    /// The new run needs its name.
    Replace,
    /// It is of the old run, and the new run has no such file.
    Remove,
    /// It is the user's, and is not in the way.
    Leave,
}

struct Change {
    entry: Entry,
    origin: Origin,
    action: Action,
}

struct Update<'a> {
    folder: &'a Path,
    old: Inventory,
    /// The drafted files.
    new: Hashes,
    changes: Vec<Change>,
}

/// Moves the draft's files into `folder`. What the user must be told is added to `notes`.
pub fn apply(
    folder: &Path,
    draft: &Draft,
    scoring: &Scoring,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let update = Update::plan(folder, draft).map_err(|cause| Error::unwritable(folder, cause))?;
    update.unshare_hard_links()?;
    let mut kept = Kept::new(folder);
    update.keep_users_files(&mut kept, notes)?;
    if update.must_archive() {
        update.archive(&mut kept, notes)?;
    }
    update.begin(draft)?;
    update.replace_files(draft)?;
    update.finish(draft, scoring, notes)
}

impl<'a> Update<'a> {
    fn plan(folder: &'a Path, draft: &Draft) -> io::Result<Update<'a>> {
        let (old, new) = (Inventory::of(folder), survey::hashes(draft.path())?);
        let mut changes = Vec::new();
        for entry in survey::entries(folder, |name| old.covers(name) || new.contains_key(name))? {
            let origin = old.origin(&entry);
            changes.push(Change { action: action(&entry, origin, &new), origin, entry });
        }
        // A file system that ignores letter case lists `Grades.csv`, and opens it as `grades.csv`.
        let found: HashSet<String> =
            changes.iter().map(|change| change.entry.name.clone()).collect();
        for name in new.keys() {
            let path = folder.join(name);
            if !found.contains(name) && path.is_file() {
                let entry = Entry { name: name.clone(), sha256: survey::sha256(&path), path };
                changes.push(Change { origin: old.origin(&entry), action: Action::Replace, entry });
            }
        }
        Ok(Update { folder, old, new, changes })
    }

    fn with_action(&self, action: Action) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.action == action)
    }

    fn unshare_hard_links(&self) -> Result<(), Error> {
        for Change { entry, .. } in self.with_action(Action::Replace) {
            previous::unshare(self.folder, entry)
                .map_err(|cause| Error::unwritable(&self.folder.join(PREVIOUS), cause))?;
        }
        Ok(())
    }

    fn keep_users_files(&self, kept: &mut Kept, notes: &mut Vec<String>) -> Result<(), Error> {
        for Change { entry, origin, .. } in self.with_action(Action::Replace) {
            if matches!(origin, Origin::Written | Origin::Unlisted) {
                continue;
            }
            let place = if self.new.contains_key(&entry.name) && entry.path.is_file() {
                kept.copy(&entry.name)?
            } else {
                kept.take(&entry.name)?
            };
            notes.extend(moved_note(&entry.path, *origin, &place));
        }
        let inventory = self.folder.join(INVENTORY);
        if inventory.symlink_metadata().is_ok() && Inventory::read(self.folder).is_none() {
            let place = kept.take(INVENTORY)?;
            notes.push(format!(
                "{} could not be read; it is now {}",
                inventory.display(),
                place.display()
            ));
        }
        Ok(())
    }

    /// Whether the old run has anything that the new one lacks: results, a file, or perhaps edits.
    fn must_archive(&self) -> bool {
        let was_interrupted = !self.old.pending.is_empty();
        let archived = self.folder.join(PREVIOUS).join(RESULTS);
        if was_interrupted
            && let Some(sha256) = survey::sha256(&archived)
            && survey::sha256(&self.folder.join(RESULTS)) == Some(sha256)
        {
            return false;
        }
        self.changes.iter().any(|change| match (change.action, change.origin) {
            (Action::Reuse | Action::Leave, _) | (_, Origin::Foreign) => false,
            (Action::Remove, _) | (Action::Replace, Origin::Unlisted) => true,
            (Action::Replace, Origin::Written | Origin::Edited) => change.entry.name == RESULTS,
        })
    }

    fn archive(&self, kept: &mut Kept, notes: &mut Vec<String>) -> Result<(), Error> {
        let previous = self.folder.join(PREVIOUS);
        if previous.exists() && !previous.is_dir() {
            notes.extend(moved_note(&previous, Origin::Foreign, &kept.take(PREVIOUS)?));
        }
        let mut run = Vec::new();
        let mut unlisted = Vec::new();
        for Change { entry, origin, action } in &self.changes {
            if *origin != Origin::Foreign {
                run.push(entry);
            }
            if *origin == Origin::Unlisted && matches!(action, Action::Replace | Action::Remove) {
                unlisted.push(entry.name.as_str());
            }
        }
        // A run that had no inventory gets none, since it is still unknown what was edited.
        let scoring = unlisted.is_empty().then(|| self.old.scoring.clone());
        previous::archive(self.folder, &run, scoring, notes)
            .map_err(|cause| Error::unwritable(&previous, cause))?;
        if !unlisted.is_empty() {
            notes.push(unlisted_note(&previous, &unlisted));
        }
        Ok(())
    }

    /// Lists the new files beside the old, so that the next run knows both if this one is killed.
    fn begin(&self, draft: &Draft) -> Result<(), Error> {
        let mut inventory = self.old.clone();
        inventory.pending = self.new.clone();
        for Change { entry, origin, .. } in &self.changes {
            if let (Origin::Unlisted, Some(sha256)) = (origin, &entry.sha256) {
                inventory.written.insert(entry.name.clone(), sha256.clone());
            }
        }
        inventory.write(self.folder, draft).map_err(|cause| Error::unwritable(self.folder, cause))
    }

    fn replace_files(&self, draft: &Draft) -> Result<(), Error> {
        let mut to_install = self.new.clone();
        for Change { entry, .. } in self.with_action(Action::Reuse) {
            to_install.remove(&entry.name);
        }
        let mut names: Vec<String> = to_install.into_keys().collect();
        // The results go last: while they are the old ones, so is the run.
        names.sort_by_key(|name| name == RESULTS);
        for Change { entry, .. } in self.with_action(Action::Remove) {
            fs::remove_file(&entry.path).map_err(|cause| Error::unwritable(&entry.path, cause))?;
        }
        for name in names {
            let path = self.folder.join(&name);
            files::install(&draft.path().join(name), &path)
                .map_err(|cause| Error::unwritable(&path, cause))?;
        }
        Ok(())
    }

    fn finish(
        &self,
        draft: &Draft,
        scoring: &Scoring,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        let mut inventory = Inventory::new(scoring.clone(), self.new.clone());
        for Change { entry, .. } in self.with_action(Action::Leave) {
            inventory.left.insert(entry.name.clone());
            if !self.old.left.contains(&entry.name) {
                let path = entry.path.display();
                notes.push(format!("{path} is no part of this run, and is left where it is"));
            }
        }
        inventory
            .write(self.folder, draft)
            .and_then(|()| File::open(self.folder)?.sync_all())
            .map_err(|cause| Error::unwritable(self.folder, cause))
    }
}

fn action(entry: &Entry, origin: Origin, new: &Hashes) -> Action {
    if let Some(sha256) = new.get(&entry.name) {
        return if entry.sha256.as_ref() == Some(sha256) { Action::Reuse } else { Action::Replace };
    }
    let as_folder = format!("{}/", entry.name);
    if new.range(as_folder.clone()..).next().is_some_and(|(name, _)| name.starts_with(&as_folder)) {
        return Action::Replace;
    }
    // A link is the user's, whoever wrote what it leads to.
    if matches!(origin, Origin::Written | Origin::Unlisted) && !entry.path.is_symlink() {
        Action::Remove
    } else {
        Action::Leave
    }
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
