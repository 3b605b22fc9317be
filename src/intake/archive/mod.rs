//! An archive as a flat list of entries, within limits on how much is unpacked.

mod budget;
mod member;
mod tar;
mod zip;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};

use self::budget::Budget;
use self::member::{MAX_INNER_ARCHIVE, damaged};
use super::entry::{Content, Entry, Obstacle};
use super::naming::is_archive;
use super::spool::Spool;
use crate::files::{self, Links};

const MAX_ARCHIVE_DEPTH: usize = 4;

/// Unpacks an archive on disk that may hold a whole class's work.
pub fn unpack_download(file: File, spool: &mut Spool) -> Result<Vec<Entry>, Obstacle> {
    unpack(BufReader::new(file), spool, &mut Budget::for_a_download())
}

/// Unpacks an archive that is alone in its folder or archive, and so may be the whole download.
pub fn unpack_wrapper(archive: &Entry, spool: &mut Spool) -> Result<Vec<Entry>, Obstacle> {
    if let Content::OnDisk(path) = &archive.content {
        return unpack_download(files::open(path, Links::Refuse)?, spool);
    }
    unpack_entry(archive, spool, &mut Budget::for_a_submitter())
}

/// Replaces each of one submitter's archives with what it holds, or with why that cannot be read.
pub fn unpack_nested(mut entries: Vec<Entry>, spool: &mut Spool) -> Vec<Entry> {
    let mut budget = Budget::for_a_submitter();
    for _ in 0..MAX_ARCHIVE_DEPTH {
        let mut unpacked = Vec::new();
        for entry in entries {
            if is_packed(&entry) {
                unpacked.extend(replacement_for(entry, spool, &mut budget));
            } else {
                unpacked.push(entry);
            }
        }
        entries = unpacked;
    }
    for entry in &mut entries {
        if is_packed(entry) {
            let limit = format!("{MAX_ARCHIVE_DEPTH} nested archives");
            entry.content = Content::Unreadable(Obstacle::over_limit(&limit));
        }
    }
    entries
}

/// Whether the entry is an archive that is still to be unpacked.
fn is_packed(entry: &Entry) -> bool {
    is_archive(&entry.name)
        && !matches!(entry.content, Content::Unreadable(_) | Content::Ignored(_))
}

/// The entries that take an archive's place. Their paths start with the archive's.
fn replacement_for(archive: Entry, spool: &mut Spool, budget: &mut Budget) -> Vec<Entry> {
    let mut entries = match unpack_entry(&archive, spool, budget) {
        Ok(entries) => entries,
        Err(obstacle) => return vec![Entry { content: Content::Unreadable(obstacle), ..archive }],
    };
    if entries.is_empty() {
        return vec![Entry { content: Content::Ignored("an empty archive"), ..archive }];
    }
    for entry in &mut entries {
        entry.name = format!("{}/{}", archive.name, entry.name);
        entry.late = archive.late;
    }
    entries
}

fn unpack_entry(
    archive: &Entry,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Vec<Entry>, Obstacle> {
    unpack(Cursor::new(archive.read(MAX_INNER_ARCHIVE)?), spool, budget)
}

/// Lists an archive in the order of its paths, and unpacks the files that are of use in grading.
///
/// Its first bytes say what kind it is, since a browser may unpack a `.tar.gz` and keep the name.
fn unpack(
    mut reader: impl BufRead + Seek,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Vec<Entry>, Obstacle> {
    let mut entries = match tar::Compression::of(reader.fill_buf().map_err(damaged)?) {
        Some(compression) => tar::unpack(reader, compression, spool, budget)?,
        None => zip::unpack(reader, spool, budget)?,
    };
    entries.sort_by(|one, other| one.name.split('/').cmp(other.name.split('/')));
    Ok(without_redundant(entries))
}

/// Drops the entry of each folder that holds something, and repeats of an ignored entry.
///
/// An empty folder's entry stays, since it may be all that there is of a submitter.
fn without_redundant(sorted: Vec<Entry>) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    for entry in sorted {
        if let Some(previous) = kept.last()
            && previous.is_ignored()
        {
            if previous.name.ends_with('/') && entry.name.starts_with(&previous.name) {
                kept.pop();
            } else if entry.is_ignored() && entry.name == previous.name {
                continue;
            }
        }
        kept.push(entry);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::member::entry_for;
    use super::*;

    #[test]
    fn only_an_empty_folder_keeps_its_entry_and_clutter_is_listed_once() {
        let paths = ["ada/", "ada/.git/a", "ada/.git/b", "ada/solve.c", "ben/"];
        let entries = paths.map(|path| entry_for(path, false).unwrap());
        let kept = without_redundant(entries.to_vec());
        let names: Vec<&str> = kept.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!(names, ["ada/.git", "ada/solve.c", "ben/"]);
    }
}
