//! Reading that is bounded and never blocks, and writing that keeps a file's links and mode.

mod access;
mod write;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

pub use self::access::copy_access_nearby;
pub use self::write::{create_folder, install, replace, write_new};

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    /// For the user's own files.
    Follow,
    /// For whatever a submitter or a child process could have made.
    Refuse,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it is a link, and links are never followed")]
    Link,
    #[error("it is not an ordinary file")]
    Special,
    #[error("it is over the size limit of {} MiB", .0 / MIB)]
    TooLarge(u64),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Opens an ordinary file. A pipe or a device is refused unopened, since opening one can block.
pub fn open(path: &Path, links: Links) -> Result<File, ReadError> {
    let (found, no_follow) = match links {
        Links::Follow => (fs::metadata(path)?, OFlags::empty()),
        Links::Refuse => (fs::symlink_metadata(path)?, OFlags::NOFOLLOW),
    };
    if found.is_symlink() {
        return Err(ReadError::Link);
    }
    if found.is_file() {
        // The flags and the second look cover a swap since the first.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let opened = rustix::fs::open(path, flags | no_follow, Mode::empty());
        let file = File::from(opened.map_err(io::Error::from)?);
        if file.metadata()?.is_file() {
            return Ok(file);
        }
    }
    Err(ReadError::Special)
}

pub fn read(path: &Path, links: Links, limit: u64) -> Result<Vec<u8>, ReadError> {
    let file = open(path, links)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(ReadError::TooLarge(limit));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(ReadError::TooLarge(limit));
    }
    Ok(bytes)
}

/// The paths in a folder, sorted.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
