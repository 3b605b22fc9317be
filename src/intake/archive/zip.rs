//! The members of a zip archive, each of which is compressed by itself.

use std::io::{self, Read, Seek};

use zip::ZipArchive;

use super::budget::Budget;
use super::member::{self, damaged, entry_for};
use crate::intake::entry::{Content, Entry, Obstacle};
use crate::intake::spool::Spool;
use crate::text;

/// Lists the archive, and unpacks the files that are of use in grading.
pub fn unpack(
    reader: impl Read + Seek,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Vec<Entry>, Obstacle> {
    let mut archive = ZipArchive::new(reader).map_err(damaged)?;
    budget.spend(archive.len(), 0)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let Some(mut entry) = list_member(&mut archive, index)? else { continue };
        if let Some(limit) = member::size_limit(&entry) {
            entry.content = unpack_member(&mut archive, index, limit, spool, budget)?;
        }
        entries.push(entry);
    }
    Ok(entries)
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
    match read {
        Ok(_) => Ok(member::keep(&bytes, limit, spool)),
        Err(cause) => Ok(Content::Unreadable(damaged(cause))),
    }
}
