//! `previous/`, which holds the latest replaced run. Older ones are in `previous/1`, `previous/2`...

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::draft::DraftFolder;
use super::inventory::{FileOrigin, Inventory};
use super::kept::{copy_into, new_numbered_folder};
use super::names::{INVENTORY, PREVIOUS, RESULTS};
use super::survey::{self, FoundFile};
use crate::results::scoring::Scoring;
use crate::{files, text};

/// Copies the files with these `names` from `output` to `previous/`, after moving the run that is
/// there to a numbered folder. If a `scoring` is given, the copies get an inventory too.
///
/// They are copies and not hard links, since a file in `output` may be written in place.
pub fn archive(
    output: &Path,
    names: &[&str],
    scoring: Option<Scoring>,
    usual_names: &[&str],
    notes: &mut Vec<String>,
) -> io::Result<()> {
    let previous = output.join(PREVIOUS);
    files::create_folder(&previous)?;
    let draft = DraftFolder::new(&previous)?;
    for &name in names {
        let copy = copy_into(output, name, draft.path())?;
        if name == RESULTS {
            copy.sync_all()?;
        }
    }
    if let Some(scoring) = scoring {
        Inventory::new(scoring, survey::hashes(draft.path())?).write(draft.path(), &draft)?;
    }
    make_room(&previous, &draft, usual_names, notes)?;
    for path in files::list(draft.path())? {
        fs::rename(&path, previous.join(text::file_name(&path)))?;
    }
    Ok(())
}

/// Moves the run in `previous/`, and whatever else is in the way of `draft`, to a numbered folder.
fn make_room(
    previous: &Path,
    draft: &DraftFolder,
    usual_names: &[&str],
    notes: &mut Vec<String>,
) -> io::Result<()> {
    let inventory = Inventory::of(previous, usual_names);
    let mut to_move = Vec::new();
    for path in files::list(previous)? {
        let name = text::file_name(&path);
        let is_of_a_run =
            name == INVENTORY || usual_names.contains(&name.as_str()) || inventory.lists(&name);
        if is_of_a_run || draft.path().join(&name).exists() {
            to_move.push(name);
        }
    }
    if to_move.is_empty() {
        return Ok(());
    }
    let moved = survey::find(previous, |name| {
        name != INVENTORY && to_move.iter().any(|moving| Path::new(name).starts_with(moving))
    })?;
    let older = new_numbered_folder(previous, "")?;
    for name in to_move {
        fs::rename(previous.join(&name), older.join(&name))?;
    }

    for file in &moved {
        note_move(&file.path, inventory.origin(file), &older.join(&file.name), notes);
    }
    if moved.iter().any(|file| inventory.origin(file) == FileOrigin::Unlisted) {
        notes.push(format!(
            "the run in {}, with any edits to it, is now in {}",
            previous.display(),
            older.display()
        ));
    }
    Ok(())
}

/// Tells the user where a file now is, if it is known to hold something of theirs.
pub fn note_move(from: &Path, origin: FileOrigin, to: &Path, notes: &mut Vec<String>) {
    let from = from.display();
    let to = to.display();
    match origin {
        FileOrigin::Edited => notes.push(format!("{from} was edited; your version is now {to}")),
        FileOrigin::Foreign => {
            notes.push(format!("{from} was not written by mutagrade; it is now {to}"));
        }
        FileOrigin::Written | FileOrigin::Unlisted => {}
    }
}

/// Gives `previous/` a copy of its own of a file that it shares with `output` by a hard link.
///
/// Version 0.1.0 could leave such links if it was interrupted, and writing the one would change both.
pub fn unshare(output: &Path, file: &FoundFile) -> io::Result<()> {
    let previous = output.join(PREVIOUS);
    let twin = previous.join(&file.name);
    if !is_hard_link_to(&twin, &file.path) {
        return Ok(());
    }
    let draft = DraftFolder::new(&previous)?;
    copy_into(&previous, &file.name, draft.path())?;
    fs::rename(draft.path().join(&file.name), twin)
}

/// Whether `twin` is a second name of the file that `path` is, or leads to.
fn is_hard_link_to(twin: &Path, path: &Path) -> bool {
    let Ok(file) = path.metadata() else { return false };
    let Ok(twin) = twin.symlink_metadata() else { return false };
    file.nlink() != 1 && file.dev() == twin.dev() && file.ino() == twin.ino()
}
