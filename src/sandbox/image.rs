//! Files that exist only in memory: the worker's executable, and the code that it loads.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// A file with these bytes that nobody can change.
pub fn sealed(bytes: &[u8]) -> io::Result<OwnedFd> {
    let mut file = create()?;
    file.write_all(bytes)?;
    seal(file)
}

/// A copy of the running binary with zeros in place of `secret`, which must be one of its statics.
///
/// Unmapping the secret in the worker would not do: `mremap` can stretch any other mapping of the
/// binary back over it.
pub fn without(secret: &'static [u8]) -> io::Result<OwnedFd> {
    let (start, loaded) = place_in_binary(secret.as_ptr() as u64)?;
    let end = start + secret.len() as u64;
    let (mut binary, mut copy) = (File::open("/proc/self/exe")?, create()?);
    if copy.metadata()?.mode() & 0o100 == 0 {
        return Err(io::Error::other(
            "this machine lets no program run from memory, since the sysctl vm.memfd_noexec is 2. \
             Ask its administrator to set that to 0 or 1",
        ));
    }
    io::copy(&mut (&binary).take(start), &mut copy)?;
    let mut skipped = vec![0; secret.len()];
    binary.read_exact(&mut skipped)?;
    if skipped != secret {
        return Err(io::Error::other("the built-in suite is not where it is mapped from"));
    }
    copy.seek(io::SeekFrom::Start(end))?;
    // Debug information lies beyond what is loaded, and is most of a debug build.
    io::copy(&mut binary.take(loaded - end), &mut copy)?;
    seal(copy)
}

/// A path to an open file. Slashes pad it to one length, since a program's path is put on its stack,
/// and so moves every address there.
pub fn path_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{:/>10}", file.as_raw_fd())
}

pub fn create() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    // Kernels from 6.3 may need to be told that it is to be run; older ones reject the flag.
    let made = memfd_create("mutagrade", flags | MemfdFlags::EXEC);
    Ok(made.or_else(|_| memfd_create("mutagrade", flags))?.into())
}

fn seal(file: File) -> io::Result<OwnedFd> {
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    fcntl_add_seals(&file, seals)?;
    Ok(file.into())
}

/// The offset in the binary that `address` is mapped from, and where its last mapped page ends.
fn place_in_binary(address: u64) -> io::Result<(u64, u64)> {
    let maps = fs::read("/proc/self/maps")?;
    let maps = String::from_utf8_lossy(&maps);
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let mappings: Vec<_> = maps
        .lines()
        .filter_map(|line| {
            let columns: Vec<&str> = line.split_whitespace().collect();
            let (from, to) = columns.first()?.split_once('-')?;
            let file = (*columns.get(3)?, *columns.get(4)?);
            Some((hex(from)?..hex(to)?, hex(columns.get(2)?)?, file))
        })
        .collect();
    let (range, offset, binary) = (mappings.iter().find(|(range, ..)| range.contains(&address)))
        .ok_or_else(|| io::Error::other("the built-in suite is not in /proc/self/maps"))?;
    let ends = mappings.iter().filter(|(.., file)| file == binary);
    let loaded = ends.map(|(range, offset, _)| offset + (range.end - range.start)).max();
    Ok((offset + (address - range.start), loaded.unwrap_or_default()))
}
