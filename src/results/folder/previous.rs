//! `previous/`, which holds the latest replaced run. Older ones are in `previous/1`, `previous/2`...

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::inventory::{INVENTORY, Inventory, Origin};
use super::kept::{copy_into, new_numbered_folder};
use super::survey::{self, Entry};
use super::{Draft, RESULTS};
use crate::results::earlier::Scoring;
use crate::{files, text};

pub const PREVIOUS: &str = "previous";

/// Copies the files of the run in `output` to `previous/`, once the run that is there has moved on.
///
/// They are copies and not hard links, since a file in `output` may be written in place. A run whose
/// `scoring` is given gets an inventory there too.
pub fn archive(
    output: &Path,
    run: &[&Entry],
    scoring: Option<Scoring>,
    notes: &mut Vec<String>,
) -> io::Result<()> {
    let previous = output.join(PREVIOUS);
    files::create_folder(&previous)?;
    let draft = Draft::new(&previous)?;
    for entry in run {
        let copy = copy_into(output, &entry.name, draft.path())?;
        if entry.name == RESULTS {
            copy.sync_all()?;
        }
    }
    if let Some(scoring) = scoring {
        Inventory::new(scoring, survey::hashes(draft.path())?).write(draft.path(), &draft)?;
    }
    move_on(&previous, &draft, notes)?;
    for path in files::list(draft.path())? {
        fs::rename(&path, previous.join(text::file_name(&path)))?;
    }
    Ok(())
}

/// Moves the run in `previous/`, and whatever else is in the way of `draft`, to a numbered folder.
fn move_on(previous: &Path, draft: &Draft, notes: &mut Vec<String>) -> io::Result<()> {
    let inventory = Inventory::of(previous);
    let mut names: Vec<String> =
        files::list(previous)?.iter().map(|path| text::file_name(path)).collect();
    names.retain(|name| {
        name == INVENTORY || inventory.covers(name) || draft.path().join(name).exists()
    });
    if names.is_empty() {
        return Ok(());
    }
    let entries =
        survey::entries(previous, |name| name != INVENTORY && names.iter().any(|n| n == name))?;
    let older = new_numbered_folder(previous, "")?;
    for name in names {
        fs::rename(previous.join(&name), older.join(&name))?;
    }
    for entry in &entries {
        notes.extend(moved_note(&entry.path, inventory.origin(entry), &older.join(&entry.name)));
    }
    if entries.iter().any(|entry| inventory.origin(entry) == Origin::Unlisted) {
        notes.push(format!(
            "the run in {}, with any edits to it, is now in {}",
            previous.display(),
            older.display()
        ));
    }
    Ok(())
}

/// What to tell the user of a file that is now elsewhere. None if it holds nothing of theirs.
pub fn moved_note(from: &Path, origin: Origin, to: &Path) -> Option<String> {
    let (from, to) = (from.display(), to.display());
    match origin {
        Origin::Edited => Some(format!("{from} was edited; your version is now {to}")),
        Origin::Foreign => Some(format!("{from} was not written by mutagrade; it is now {to}")),
        Origin::Written | Origin::Unlisted => None,
    }
}

/// Gives `previous/` a copy of its own of a file that it shares with `output` by a hard link.
///
/// Version 0.1.0 could leave such links if it was interrupted, and writing the one would change both.
pub fn unshare(output: &Path, entry: &Entry) -> io::Result<()> {
    let previous = output.join(PREVIOUS);
    let twin = previous.join(&entry.name);
    let (Ok(current), Ok(archived)) = (entry.path.metadata(), twin.symlink_metadata()) else {
        return Ok(());
    };
    if current.nlink() == 1 || current.dev() != archived.dev() || current.ino() != archived.ino() {
        return Ok(());
    }
    let draft = Draft::new(&previous)?;
    copy_into(&previous, &entry.name, draft.path())?;
    fs::rename(draft.path().join(&entry.name), twin)
}
