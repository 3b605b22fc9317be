//! Folders and zip files as one flat list of entries.
//!
//! No name in an archive ever becomes a path. What is unpacked goes into one nameless scratch file.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use super::naming::{self, is_clutter, is_zip};
use crate::code::Language;
use crate::error::Error;
use crate::files::{self, Links, MIB, ReadError};
use crate::text;

const MAX_FOLDER_DEPTH: usize = 24;
const MAX_ARCHIVE_DEPTH: usize = 4;
const MAX_INNER_ARCHIVE: u64 = 256 * MIB;
const FOR_A_DOWNLOAD: Budget = Budget::of(500_000, 8192 * MIB);
const FOR_A_SUBMITTER: Budget = Budget::of(50_000, 512 * MIB);

#[derive(Clone)]
pub struct Entry {
    /// Its path, with `/` between the parts and none of them `.` or `..`.
    pub name: String,
    pub content: Content,
    pub late: bool,
}

#[derive(Clone)]
pub enum Content {
    OnDisk(PathBuf),
    Unpacked(Arc<File>, u64, usize),
    /// Of no use in grading, so it was listed and not unpacked.
    Listed,
    Ignored(&'static str),
    Unreadable(Obstacle),
}

/// Why something cannot be read.
#[derive(Clone)]
pub struct Obstacle {
    pub why: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// A submitter can choose names and modes, but cannot bring this about.
    Machine,
    /// One of the grader's limits. Nothing else need be wrong with it.
    Limit,
    Submitter,
}

impl Obstacle {
    fn theirs(why: impl ToString) -> Obstacle {
        Obstacle { why: why.to_string(), cause: Cause::Submitter }
    }

    pub fn over_limit(limit: &str) -> Obstacle {
        Obstacle { why: format!("it is over the limit of {limit}"), cause: Cause::Limit }
    }
}

impl From<ReadError> for Obstacle {
    fn from(error: ReadError) -> Obstacle {
        use libc::{EACCES, ELOOP, ENAMETOOLONG, ENOENT};
        let cause = match &error {
            ReadError::TooLarge(_) => Cause::Limit,
            ReadError::Link | ReadError::Special => Cause::Submitter,
            ReadError::Io(error) => match error.raw_os_error() {
                Some(EACCES | ELOOP | ENAMETOOLONG | ENOENT) => Cause::Submitter,
                _ => Cause::Machine,
            },
        };
        Obstacle { why: error.to_string(), cause }
    }
}

impl Entry {
    pub fn new(name: String, content: Content) -> Entry {
        Entry { name, content, late: false }
    }

    pub fn is_ignored(&self) -> bool {
        matches!(self.content, Content::Ignored(_))
    }

    /// Why this folder or archive could not be opened, if it is one. It may hold anything.
    pub fn unopened(&self) -> Option<&Obstacle> {
        let Content::Unreadable(obstacle) = &self.content else { return None };
        // Of other files, only those of some use are read, so only those meet a limit.
        let is_folder = !naming::base(&self.name).contains('.')
            || (obstacle.cause == Cause::Limit && naming::size_limit(&self.name).is_none());
        (is_folder || is_zip(&self.name)).then_some(obstacle)
    }

    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Obstacle> {
        match &self.content {
            Content::OnDisk(path) => Ok(files::read(path, Links::Refuse, limit)?),
            Content::Unpacked(.., length) if *length as u64 > limit => {
                Err(ReadError::TooLarge(limit).into())
            }
            Content::Unpacked(spool, start, length) => {
                let mut bytes = vec![0; *length];
                spool.read_exact_at(&mut bytes, *start).map_err(ReadError::Io)?;
                Ok(bytes)
            }
            Content::Unreadable(obstacle) => Err(obstacle.clone()),
            Content::Listed | Content::Ignored(_) => {
                Err(Obstacle::theirs("it is not a source file"))
            }
        }
    }
}

#[derive(Default)]
pub struct Spool {
    file: Option<Arc<File>>,
    length: u64,
}

impl Spool {
    fn keep(&mut self, bytes: &[u8]) -> io::Result<Content> {
        let file = self.file.clone().map_or_else(|| tempfile::tempfile().map(Arc::new), Ok)?;
        file.write_all_at(bytes, self.length)?;
        self.length += bytes.len() as u64;
        Ok(Content::Unpacked(
            self.file.insert(file).clone(),
            self.length - bytes.len() as u64,
            bytes.len(),
        ))
    }
}

/// How much may be unpacked, and how much has been.
#[derive(Clone, Copy)]
struct Budget {
    max_entries: usize,
    max_bytes: u64,
    entries: usize,
    bytes: u64,
}

impl Budget {
    const fn of(max_entries: usize, max_bytes: u64) -> Budget {
        Budget { max_entries, max_bytes, entries: 0, bytes: 0 }
    }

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

/// The name of what the user gave, and all that is in it. Inner archives stay packed.
pub fn list(
    path: &Path,
    output: &Path,
    spool: &mut Spool,
    problems: &mut Vec<Error>,
) -> Result<(String, Vec<Entry>), Error> {
    path.symlink_metadata().map_err(|cause| Error::unreadable(path, cause))?;
    let whole = |path: &Path| {
        Path::new(".").join(path).canonicalize().map_err(|cause| Error::unreadable(path, cause))
    };
    if path.is_dir() {
        let mut walk = Walk { found: Vec::new(), problems, output: output.canonicalize().ok() };
        walk.folder(&whole(path)?, "").map_err(|cause| Error::unreadable(path, cause))?;
        return Ok((text::file_name(&whole(path)?), walk.found));
    }
    let name = text::file_name(path);
    if is_zip(&name) {
        let file =
            files::open(path, Links::Follow).map_err(|cause| Error::unreadable(path, cause))?;
        let entries = unpack(io::BufReader::new(file), spool, &mut { FOR_A_DOWNLOAD });
        let refuse = |Obstacle { why, .. }| {
            Error::Input(format!("{}: {why}. Download it again, or unpack it", path.display()))
        };
        return Ok((naming::without_extension(&name).to_owned(), entries.map_err(refuse)?));
    }
    if naming::language_of(&name).is_none() {
        let kinds = Language::EXTENSIONS;
        return Err(Error::Input(format!(
            "{}: give a folder, a .zip, a .jsonl of samples, or a {kinds} file",
            path.display()
        )));
    }
    Ok((
        text::file_name(&whole(path.parent().unwrap_or(path))?),
        vec![Entry::new(name, Content::OnDisk(path.to_owned()))],
    ))
}

/// Why the folder at this path is not opened, if it is too far down.
pub fn too_deep(name: &str) -> Option<Obstacle> {
    let is_too_deep = name.matches('/').count() >= MAX_FOLDER_DEPTH;
    is_too_deep.then(|| Obstacle::over_limit(&format!("{MAX_FOLDER_DEPTH} nested folders")))
}

struct Walk<'a> {
    found: Vec<Entry>,
    problems: &'a mut Vec<Error>,
    /// The results may be inside the folder that is being graded.
    output: Option<PathBuf>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        let inside = files::list(folder)?;
        if inside.is_empty() && !prefix.is_empty() {
            self.found.push(Entry::new(prefix.to_owned(), Content::Ignored("an empty folder")));
        }
        for path in inside {
            let own = text::file_name(&path);
            let name = format!("{prefix}{own}");
            let content = match path.symlink_metadata().map(|found| found.file_type()) {
                _ if Some(&path) == self.output.as_ref() => continue,
                _ if is_clutter(&own, !prefix.is_empty()) => Content::Ignored("clutter"),
                Ok(kind) if kind.is_symlink() => Content::Unreadable(ReadError::Link.into()),
                Ok(kind) if !kind.is_dir() => Content::OnDisk(path),
                Ok(_) => match self.inner_folder(&path, &name) {
                    Ok(()) => continue,
                    Err(obstacle) => Content::Unreadable(obstacle),
                },
                Err(cause) => Content::Unreadable(ReadError::Io(cause).into()),
            };
            self.found.push(Entry::new(name, content));
        }
        Ok(())
    }

    fn inner_folder(&mut self, path: &Path, name: &str) -> Result<(), Obstacle> {
        if let Some(obstacle) = too_deep(name) {
            return Err(obstacle);
        }
        self.folder(path, &format!("{name}/")).map_err(|cause| {
            if cause.raw_os_error() != Some(libc::ENAMETOOLONG) {
                self.problems.push(Error::unreadable(path, &cause));
            }
            ReadError::Io(cause).into()
        })
    }
}

/// Replaces each of one submitter's archives with what it holds, or with why that cannot be read.
pub fn unpack_inner(mut entries: Vec<Entry>, spool: &mut Spool) -> Vec<Entry> {
    let mut budget = FOR_A_SUBMITTER;
    for depth in 0..=MAX_ARCHIVE_DEPTH {
        let open = |entry: Entry| {
            if !is_zip(&entry.name)
                || matches!(entry.content, Content::Unreadable(_) | Content::Ignored(_))
            {
                return vec![entry];
            }
            let inner = if depth < MAX_ARCHIVE_DEPTH {
                entry
                    .read(MAX_INNER_ARCHIVE)
                    .and_then(|bytes| unpack(Cursor::new(bytes), spool, &mut budget))
            } else {
                Err(Obstacle::over_limit(&format!("{MAX_ARCHIVE_DEPTH} nested archives")))
            };
            let rehome = |inner: Entry| Entry {
                name: format!("{}/{}", entry.name, inner.name),
                late: entry.late,
                ..inner
            };
            match inner {
                Ok(inner) if inner.is_empty() => {
                    vec![Entry { content: Content::Ignored("an empty archive"), ..entry }]
                }
                Ok(inner) => inner.into_iter().map(rehome).collect(),
                Err(obstacle) => vec![Entry { content: Content::Unreadable(obstacle), ..entry }],
            }
        };
        entries = entries.into_iter().flat_map(open).collect();
    }
    entries
}

/// What an archive holds when it is the whole download.
pub fn unpack_download(archive: &Entry, spool: &mut Spool) -> Result<Vec<Entry>, Obstacle> {
    match &archive.content {
        Content::OnDisk(path) => {
            unpack(io::BufReader::new(files::open(path, Links::Refuse)?), spool, &mut {
                FOR_A_DOWNLOAD
            })
        }
        _ => unpack(Cursor::new(archive.read(MAX_INNER_ARCHIVE)?), spool, &mut { FOR_A_SUBMITTER }),
    }
}

fn unpack(
    reader: impl Read + Seek,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Vec<Entry>, Obstacle> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Obstacle::theirs(format!("the archive is damaged or encrypted ({cause})"))
    };
    let mut archive = ZipArchive::new(reader).map_err(|cause| damaged(&cause))?;
    budget.spend(archive.len(), 0)?;
    let mut entries: Vec<Entry> = Vec::new();
    for index in 0..archive.len() {
        let raw = archive.by_index_raw(index).map_err(|cause| damaged(&cause))?;
        // Many tools write UTF-8 names without saying so.
        let name = str::from_utf8(raw.name_raw()).map_or_else(
            |_| raw.name().map_or_else(|_| text::decode(raw.name_raw()), |name| name.into_owned()),
            str::to_owned,
        );
        let (is_link, is_folder) = (raw.is_symlink(), name.ends_with(['/', '\\']));
        drop(raw);
        let parts: Vec<&str> =
            name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let cluttered = (0..parts.len()).find(|&i| parts[i] != ".." && is_clutter(parts[i], i > 0));
        let name = parts[..cluttered.map_or(parts.len(), |i| i + 1)].join("/");
        let limit = if is_zip(&name) { Some(MAX_INNER_ARCHIVE) } else { naming::size_limit(&name) };
        let (name, content) = match limit {
            _ if parts.is_empty() => continue,
            _ if parts.contains(&"..") => {
                let kept: Vec<&str> = parts
                    .iter()
                    .copied()
                    .take_while(|&part| part != "..")
                    .chain(parts.last().copied().filter(|&last| last != ".."))
                    .collect();
                (kept.join("/"), Content::Ignored("its path leads out of the archive"))
            }
            _ if cluttered.is_some() => (name, Content::Ignored("clutter")),
            _ if is_folder => (name + "/", Content::Ignored("a folder")),
            _ if is_link => (name, Content::Unreadable(ReadError::Link.into())),
            None => (name, Content::Listed),
            Some(limit) => {
                let mut bytes = Vec::new();
                let read = archive
                    .by_index(index)
                    .map_err(io::Error::from)
                    .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
                budget.spend(0, bytes.len() as u64)?;
                let content = match read {
                    Err(cause) => Content::Unreadable(damaged(&cause)),
                    Ok(length) if length as u64 > limit => {
                        Content::Unreadable(ReadError::TooLarge(limit).into())
                    }
                    Ok(_) => spool
                        .keep(&bytes)
                        .unwrap_or_else(|cause| Content::Unreadable(ReadError::Io(cause).into())),
                };
                (name, content)
            }
        };
        entries.push(Entry::new(name, content));
    }
    entries.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    // A folder's own entry matters only if it is all that there is of a submitter.
    entries.dedup_by(|later, earlier| {
        let within = earlier.is_ignored()
            && earlier.name.ends_with('/')
            && later.name.starts_with(&earlier.name);
        if within {
            std::mem::swap(later, earlier);
        }
        within || (earlier.is_ignored() && later.is_ignored() && later.name == earlier.name)
    });
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_names_its_limit_and_not_what_is_left_of_it() {
        let mut budget = Budget::of(10, 3 * MIB);
        assert!(budget.spend(9, 2 * MIB).is_ok());
        let why = budget.spend(2, 0).unwrap_err().why;
        assert_eq!(why, "it is over the limit of 10 entries in all");
        let why = budget.spend(0, 2 * MIB).unwrap_err().why;
        assert_eq!(why, "it is over the limit of 3 MiB unpacked in all");
        assert!(budget.spend(1, MIB).is_ok());
    }
}
