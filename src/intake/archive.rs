//! A zip archive as a flat list of entries, within limits on how much is unpacked.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};

use zip::ZipArchive;

use super::entry::{Content, Entry, Obstacle};
use super::naming::{self, is_clutter, is_zip};
use super::spool::Spool;
use crate::files::{self, Links, MIB, ReadError};
use crate::text;

const MAX_ARCHIVE_DEPTH: usize = 4;
/// The largest archive that is read from inside another, or from a submitter's folder.
const MAX_INNER_ARCHIVE: u64 = 256 * MIB;

/// How much may be unpacked, and how much has been.
struct Budget {
    max_entries: usize,
    max_bytes: u64,
    entries: usize,
    bytes: u64,
}

impl Budget {
    fn new(max_entries: usize, max_bytes: u64) -> Budget {
        Budget { max_entries, max_bytes, entries: 0, bytes: 0 }
    }

    fn for_a_download() -> Budget {
        Budget::new(500_000, 8192 * MIB)
    }

    fn for_a_submitter() -> Budget {
        Budget::new(50_000, 512 * MIB)
    }

    /// Counts entries and bytes against the budget. If they do not fit, nothing is counted.
    fn spend(&mut self, entries: usize, bytes: u64) -> Result<(), Obstacle> {
        if self.entries + entries > self.max_entries {
            return Err(Obstacle::over_limit(&format!("{} entries in all", self.max_entries)));
        }
        if self.bytes + bytes > self.max_bytes {
            let limit = format!("{} MiB unpacked in all", self.max_bytes / MIB);
            return Err(Obstacle::over_limit(&limit));
        }
        self.entries += entries;
        self.bytes += bytes;
        Ok(())
    }
}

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
    is_zip(&entry.name) && !matches!(entry.content, Content::Unreadable(_) | Content::Ignored(_))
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
fn unpack(
    reader: impl Read + Seek,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Vec<Entry>, Obstacle> {
    let mut archive = ZipArchive::new(reader).map_err(damaged)?;
    budget.spend(archive.len(), 0)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let Some(mut entry) = list_member(&mut archive, index)? else { continue };
        if matches!(entry.content, Content::Listed)
            && let Some(limit) = size_limit(&entry.name)
        {
            entry.content = unpack_member(&mut archive, index, limit, spool, budget)?;
        }
        entries.push(entry);
    }
    entries.sort_by(|one, other| one.name.split('/').cmp(other.name.split('/')));
    Ok(without_redundant(entries))
}

/// How much of an archive's member is unpacked, if the member is of any use in grading.
fn size_limit(name: &str) -> Option<u64> {
    if is_zip(name) { Some(MAX_INNER_ARCHIVE) } else { naming::size_limit(name) }
}

/// The entry for one member of an archive, which is not unpacked yet.
fn list_member(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
) -> Result<Option<Entry>, Obstacle> {
    let member = archive.by_index_raw(index).map_err(damaged)?;
    // Many tools write UTF-8 names without saying so.
    let path = if let Ok(path) = str::from_utf8(member.name_raw()) {
        path.to_owned()
    } else if let Ok(path) = member.name() {
        path.into_owned()
    } else {
        text::decode(member.name_raw())
    };
    Ok(entry_for(&path, member.is_symlink()))
}

/// The entry for a path as an archive spells it. A path such as `./` names nothing, and has none.
fn entry_for(path: &str, is_link: bool) -> Option<Entry> {
    let parts: Vec<&str> =
        path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let last = *parts.last()?;
    if let Some(way_out) = parts.iter().position(|&part| part == "..") {
        let mut kept = parts[..way_out].to_vec();
        if last != ".." {
            kept.push(last);
        }
        let content = Content::Ignored("its path leads out of the archive");
        return Some(Entry::new(kept.join("/"), content));
    }
    // All that is in a folder of clutter takes the folder's name, and so is listed once.
    if let Some(clutter) = (0..parts.len()).find(|&at| is_clutter(parts[at], at > 0)) {
        return Some(Entry::new(parts[..=clutter].join("/"), Content::Ignored("clutter")));
    }
    let name = parts.join("/");
    if path.ends_with(['/', '\\']) {
        return Some(Entry::new(name + "/", Content::Ignored("a folder")));
    }
    if is_link {
        return Some(Entry::new(name, Content::Unreadable(ReadError::Link.into())));
    }
    Some(Entry::new(name, Content::Listed))
}

/// Copies one member of at most `limit` bytes to the spool.
///
/// A fault in the member makes only that member unreadable. The error is for a budget that has run
/// out, which ends the whole archive.
fn unpack_member(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    limit: u64,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Content, Obstacle> {
    let mut bytes = Vec::new();
    let read = match archive.by_index(index) {
        Ok(member) => member.take(limit + 1).read_to_end(&mut bytes),
        Err(cause) => Err(io::Error::from(cause)),
    };
    budget.spend(0, bytes.len() as u64)?;
    if let Err(cause) = read {
        return Ok(Content::Unreadable(damaged(cause)));
    }
    if bytes.len() as u64 > limit {
        return Ok(Content::Unreadable(ReadError::TooLarge(limit).into()));
    }
    match spool.keep(&bytes) {
        Ok(content) => Ok(content),
        Err(cause) => Ok(Content::Unreadable(ReadError::Io(cause).into())),
    }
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

fn damaged(cause: impl Display) -> Obstacle {
    Obstacle::of_submitter(format!("the archive is damaged or encrypted ({cause})"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::seeded;

    #[test]
    fn a_budget_names_its_limit_and_not_what_is_left_of_it() {
        let mut budget = Budget::new(10, 3 * MIB);
        assert!(budget.spend(9, 2 * MIB).is_ok());
        let why = budget.spend(2, 0).unwrap_err().why;
        assert_eq!(why, "it is over the limit of 10 entries in all");
        let why = budget.spend(0, 2 * MIB).unwrap_err().why;
        assert_eq!(why, "it is over the limit of 3 MiB unpacked in all");
        assert!(budget.spend(1, MIB).is_ok());
    }

    #[test]
    fn a_path_is_made_plain_and_what_is_no_work_is_ignored() {
        for (path, name, is_ignored) in [
            ("./ada\\src//solve.c", "ada/src/solve.c", false),
            ("/ada/solve.c", "ada/solve.c", false),
            ("ada/../../etc/solve.c", "ada/solve.c", true),
            ("ada/target/debug/solve.d", "ada/target", true),
            ("target/solve.c", "target/solve.c", false),
            ("ada\\", "ada/", true),
        ] {
            let entry = entry_for(path, false).unwrap();
            assert_eq!((entry.name.as_str(), entry.is_ignored()), (name, is_ignored), "{path}");
        }
        assert!(entry_for("./", false).is_none());
    }

    #[test]
    fn only_an_empty_folder_keeps_its_entry_and_clutter_is_listed_once() {
        let paths = ["ada/", "ada/.git/a", "ada/.git/b", "ada/solve.c", "ben/"];
        let entries = paths.map(|path| entry_for(path, false).unwrap());
        let kept = without_redundant(entries.to_vec());
        let names: Vec<&str> = kept.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!(names, ["ada/.git", "ada/solve.c", "ben/"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_name_leads_out_of_the_archive(path in r"[a./\\]{0,12}") {
            if let Some(entry) = entry_for(&path, false) {
                prop_assert!(!entry.name.starts_with('/'));
                prop_assert!(entry.name.split('/').all(|part| part != "." && part != ".."));
            }
        }
    }
}
