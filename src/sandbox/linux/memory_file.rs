//! Files that exist only in memory: a worker's executable, the code that it loads, a compiler's log.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// A file with these bytes that nobody can change.
pub fn sealed(bytes: &[u8]) -> io::Result<OwnedFd> {
    let mut file = create()?;
    file.write_all(bytes)?;
    seal(file)
}

/// An empty file, which may be run as a program where the machine allows that.
pub fn create() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    // Kernels from 6.3 may need to be told that the file is to be run; older ones reject the flag.
    let file = match memfd_create("mutagrade", flags | MemfdFlags::EXEC) {
        Ok(file) => file,
        Err(_) => memfd_create("mutagrade", flags)?,
    };
    Ok(file.into())
}

/// Forbids any further change to a file from [`create`].
pub fn seal(file: File) -> io::Result<OwnedFd> {
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    fcntl_add_seals(&file, seals)?;
    Ok(file.into())
}

/// A path to an open file.
///
/// Slashes pad the path to one length, since a program's path is put on its stack, and so moves every
/// address there.
pub fn path_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{:/>10}", file.as_raw_fd())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_sealed_file_can_be_read_by_its_path_but_not_changed() {
        let file = sealed(b"code").unwrap();
        assert!(fs::write(path_of(&file), "other").is_err());
        assert_eq!(fs::read(path_of(&file)).unwrap(), b"code");
    }
}
