//! Reading a file that anyone may have made: only an ordinary file, and only up to a size limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

/// The bytes in a mebibyte.
pub const MIB: u64 = 1 << 20;
/// The bytes that a gzipped file starts with.
pub const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// What to do when the path to read is a symbolic link.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    /// For the user's own files.
    Follow,
    /// For whatever a submitter or a child process could have made.
    Refuse,
}

/// Why a file was not read. The caller's message names the file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it is a link, and links are never followed")]
    Link,
    #[error("it is not an ordinary file")]
    Special,
    /// The file is over this limit, which is in bytes.
    #[error("it is over the size limit of {} MiB", .0 / MIB)]
    TooLarge(u64),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Opens an ordinary file. A pipe or a device is refused unopened, since opening one can block.
pub fn open(path: &Path, links: Links) -> Result<File, ReadError> {
    let metadata = match links {
        Links::Follow => fs::metadata(path)?,
        Links::Refuse => fs::symlink_metadata(path)?,
    };
    if metadata.is_symlink() {
        return Err(ReadError::Link);
    }
    if !metadata.is_file() {
        return Err(ReadError::Special);
    }
    // The file may have been swapped since that check. These flags and a second check cover that.
    let mut flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    if links == Links::Refuse {
        flags |= OFlags::NOFOLLOW;
    }
    let descriptor = rustix::fs::open(path, flags, Mode::empty()).map_err(io::Error::from)?;
    let file = File::from(descriptor);
    if !file.metadata()?.is_file() {
        return Err(ReadError::Special);
    }
    Ok(file)
}

/// Reads the whole of an ordinary file that has at most `limit` bytes.
pub fn read(path: &Path, links: Links, limit: u64) -> Result<Vec<u8>, ReadError> {
    let file = open(path, links)?;
    let size = file.metadata()?.len();
    if size > limit {
        return Err(ReadError::TooLarge(limit));
    }
    // The file may grow meanwhile, so the reading is bounded too.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge(limit));
    }
    Ok(bytes)
}

/// The paths in a folder, sorted.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_file_may_reach_the_limit_but_not_pass_it() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("file");
        fs::write(&path, "12345").unwrap();
        assert_eq!(read(&path, Links::Refuse, 5).unwrap(), b"12345");
        assert!(matches!(read(&path, Links::Refuse, 4), Err(ReadError::TooLarge(4))));
    }

    #[test]
    fn a_link_is_followed_only_on_request() {
        let top = tempfile::tempdir().unwrap();
        let link = top.path().join("link");
        fs::write(top.path().join("file"), "text").unwrap();
        symlink("file", &link).unwrap();
        assert_eq!(read(&link, Links::Follow, MIB).unwrap(), b"text");
        assert!(matches!(read(&link, Links::Refuse, MIB), Err(ReadError::Link)));
    }

    #[test]
    fn a_named_pipe_is_refused() {
        let top = tempfile::tempdir().unwrap();
        let pipe = top.path().join("pipe");
        rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, Mode::RUSR).unwrap();
        assert!(matches!(open(&pipe, Links::Follow), Err(ReadError::Special)));
    }
}
