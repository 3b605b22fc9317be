//! The members of a tar archive, which is compressed as a whole.
//!
//! To reach a member, all before it must be decompressed. So every member counts against the
//! budget, whether or not it is kept, and any fault ends the whole archive.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

use tar::EntryType;

use super::budget::Budget;
use super::member::{self, damaged, entry_for};
use crate::files::{MIB, ReadError};
use crate::intake::entry::{Content, Entry, Obstacle};
use crate::intake::spool::Spool;
use crate::text;

/// The most bytes that may lie between two members' contents, or after the last.
const MAX_HEADERS: u64 = MIB;
const MAX_PATH: usize = 4096;
/// The memory that an xz stream may ask for, in KiB. `xz -9` needs about half of it.
const MAX_XZ_MEMORY: u32 = 128 * 1024;

#[derive(Clone, Copy)]
pub enum Compression {
    Plain,
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    /// How a tar archive that starts with these bytes is compressed, if they can start one.
    pub fn of(start: &[u8]) -> Option<Compression> {
        // A zip archive may hold a tar archive's first bytes, stored as they are.
        let is_plain = start.get(257..262) == Some(b"ustar") && !start.starts_with(b"PK\x03\x04");
        match start {
            _ if is_plain => Some(Compression::Plain),
            [0x1f, 0x8b, ..] => Some(Compression::Gzip),
            [b'B', b'Z', b'h', ..] => Some(Compression::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Compression::Xz),
            _ => None,
        }
    }

    fn decoder<'a>(self, reader: impl BufRead + 'a) -> Box<dyn Read + 'a> {
        match self {
            Compression::Plain => Box::new(reader),
            Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(reader)),
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(reader)),
            Compression::Xz => {
                Box::new(lzma_rust2::XzReader::new_mem_limit(reader, true, MAX_XZ_MEMORY))
            }
        }
    }
}

/// A reader that fails once it has given as many bytes as it is allowed.
///
/// The tar library reads a header of any length into memory, which this keeps within bounds.
struct Rationed<'a> {
    inner: Box<dyn Read + 'a>,
    allowed: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowed.get() == 0 {
            return Err(io::Error::other("a header is too long"));
        }
        let length = self.inner.by_ref().take(self.allowed.get()).read(buffer)?;
        self.allowed.set(self.allowed.get() - length as u64);
        Ok(length)
    }
}

/// Lists the archive, and unpacks the files that are of use in grading.
pub fn unpack(
    reader: impl BufRead,
    compression: Compression,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Vec<Entry>, Obstacle> {
    let allowed = Cell::new(MAX_HEADERS);
    let mut archive =
        tar::Archive::new(Rationed { inner: compression.decoder(reader), allowed: &allowed });
    // A file that was added again replaces the earlier one, as it does when tar unpacks them.
    let mut by_path = BTreeMap::new();
    for member in archive.entries().map_err(damaged)? {
        let mut member = member.map_err(damaged)?;
        budget.spend(1, member.size().saturating_add(MAX_HEADERS - allowed.get()))?;
        allowed.set(member.size());
        if let Some(entry) = unpack_member(&mut member, spool)? {
            by_path.insert((entry.name.clone(), entry.is_ignored()), entry);
        }
        allowed.set(MAX_HEADERS);
    }
    check_the_end(archive.into_inner().inner)?;
    Ok(by_path.into_values().collect())
}

/// Reads one member to its end, and gives its entry if it has one.
fn unpack_member(
    member: &mut tar::Entry<impl Read>,
    spool: &mut Spool,
) -> Result<Option<Entry>, Obstacle> {
    let mut entry = list_member(member)?;
    let mut bytes = Vec::new();
    if let Some(entry) = &mut entry
        && let Some(limit) = member::size_limit(entry)
    {
        member.take(limit + 1).read_to_end(&mut bytes).map_err(damaged)?;
        entry.content = member::keep(&bytes, limit, spool);
    }
    let passed_over = io::copy(member, &mut io::sink()).map_err(damaged)?;
    if bytes.len() as u64 + passed_over < member.size() {
        return Err(damaged("it ends in the middle of a file"));
    }
    Ok(entry)
}

/// The entry for one member, which is not unpacked yet.
fn list_member(member: &tar::Entry<impl Read>) -> Result<Option<Entry>, Obstacle> {
    let path = text::decode(&member.path_bytes());
    if path.len() > MAX_PATH {
        return Err(Obstacle::over_limit(&format!("{MAX_PATH} bytes in a path")));
    }
    Ok(match member.header().entry_type() {
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            entry_for(&path, false)
        }
        EntryType::Directory => entry_for(&format!("{path}/"), false),
        EntryType::Link | EntryType::Symlink => entry_for(&path, true),
        EntryType::Char | EntryType::Block | EntryType::Fifo => {
            entry_for(&path, false).map(special)
        }
        // The rest say something about the archive, as `git archive` names its commit.
        _ => None,
    })
}

/// The entry of a device or a pipe.
fn special(entry: Entry) -> Entry {
    if entry.is_ignored() {
        return entry;
    }
    Entry { content: Content::Unreadable(ReadError::Special.into()), ..entry }
}

/// Reads what follows the last member, since the checksum of all that is compressed comes last.
fn check_the_end(decoder: impl Read) -> Result<(), Obstacle> {
    match io::copy(&mut decoder.take(MAX_HEADERS), &mut io::sink()) {
        // Some tools pad their output, and a decoder takes that for a further stream's header.
        Err(cause) if !cause.to_string().contains("header") => Err(damaged(cause)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn header(kind: EntryType, size: u64) -> tar::Header {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(size);
        header
    }

    fn archive(members: &[(&str, EntryType, &str)]) -> Vec<u8> {
        let mut builder = tar::Builder::new(Vec::new());
        for &(path, kind, text) in members {
            builder
                .append_data(&mut header(kind, text.len() as u64), path, text.as_bytes())
                .unwrap();
        }
        builder.into_inner().unwrap()
    }

    /// Each entry as `name: text` or `name: why it has none`, or else why there are no entries.
    fn listing(bytes: &[u8]) -> Result<Vec<String>, String> {
        let compression = Compression::of(bytes).unwrap();
        let entries =
            unpack(bytes, compression, &mut Spool::default(), &mut Budget::for_a_submitter());
        let mut lines = Vec::new();
        for entry in entries.map_err(|obstacle| obstacle.why)? {
            let text =
                entry.read(MIB).map_or_else(|obstacle| obstacle.why, |bytes| text::decode(&bytes));
            lines.push(format!("{}: {text}", entry.name));
        }
        Ok(lines)
    }

    #[test]
    fn only_ordinary_files_are_read_and_the_last_of_a_name_counts() {
        let bytes = archive(&[
            ("pax_global_header", EntryType::XGlobalHeader, "9 a=bcde\n"),
            ("a.py", EntryType::Regular, "old"),
            ("b.py", EntryType::Symlink, ""),
            ("c.py", EntryType::Char, ""),
            ("a.py", EntryType::Regular, "new"),
        ]);
        assert_eq!(
            listing(&bytes).unwrap(),
            [
                "a.py: new",
                "b.py: it is a link, and links are never followed",
                "c.py: it is not an ordinary file"
            ]
        );
    }

    #[test]
    fn a_bomb_is_refused_before_it_is_unpacked() {
        for size in [600 * MIB, u64::MAX / 2] {
            let mut builder = tar::Builder::new(Vec::new());
            builder
                .append_data(&mut header(EntryType::Regular, size), "data.bin", io::empty())
                .unwrap();
            assert!(
                listing(&builder.into_inner().unwrap()).unwrap_err().contains("512 MiB unpacked")
            );
        }
        let long_name = archive(&[(&"a".repeat(2 * MIB as usize), EntryType::Regular, "")]);
        assert!(listing(&long_name).unwrap_err().contains("a header is too long"));
    }

    #[test]
    fn a_cut_or_a_bad_checksum_is_damage_and_padding_is_not() {
        let plain = archive(&[("a.py", EntryType::Regular, "x = 12")]);
        assert!(listing(&plain[..512 + 5]).unwrap_err().contains("middle of a file"));
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&plain).unwrap();
        let mut packed = encoder.finish().unwrap();
        assert_eq!(listing(&[&packed[..], &[0; 512]].concat()).unwrap(), ["a.py: x = 12"]);
        let checksum = packed.len() - 8;
        packed[checksum] ^= 1;
        assert!(listing(&packed).unwrap_err().contains("damaged"));
    }
}
