//! The copy of the running binary that native workers run, with the built-in suite blanked out.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;

use super::memory_file;

/// The bit of a mode that lets the owner run the file.
const OWNER_EXECUTE: u32 = 0o100;

/// A copy of the running binary with zeros in place of `secret`, which must be one of its statics.
///
/// Unmapping the secret in the worker would not do: `mremap` can stretch any other mapping of the
/// binary back over it.
pub fn copy_without(secret: &'static [u8]) -> io::Result<OwnedFd> {
    let maps = fs::read("/proc/self/maps")?;
    let Some(place) = find_in_file(&String::from_utf8_lossy(&maps), secret.as_ptr() as u64) else {
        return Err(io::Error::other("the built-in suite is not in /proc/self/maps"));
    };
    let secret_end = place.offset + secret.len() as u64;
    let mut binary = File::open("/proc/self/exe")?;
    let mut copy = memory_file::create()?;
    if copy.metadata()?.mode() & OWNER_EXECUTE == 0 {
        return Err(io::Error::other(
            "this machine lets no program run from memory, since the sysctl vm.memfd_noexec is 2. \
             Ask its administrator to set that to 0 or 1",
        ));
    }
    io::copy(&mut (&binary).take(place.offset), &mut copy)?;
    let mut skipped = vec![0; secret.len()];
    binary.read_exact(&mut skipped)?;
    if skipped != secret {
        return Err(io::Error::other("the built-in suite is not where it is mapped from"));
    }
    // The gap that this leaves reads as zeros.
    copy.seek(io::SeekFrom::Start(secret_end))?;
    // Debug information lies beyond what is mapped, and is most of a debug build.
    io::copy(&mut binary.take(place.mapped_end - secret_end), &mut copy)?;
    memory_file::seal(copy)
}

/// Where an address lies in the file that it is mapped from.
#[derive(Debug, PartialEq)]
struct PlaceInFile {
    offset: u64,
    /// The offset at which the file's last mapped page ends.
    mapped_end: u64,
}

/// Looks up an address in the text of `/proc/self/maps`.
fn find_in_file(maps: &str, address: u64) -> Option<PlaceInFile> {
    let mappings: Vec<MemoryMapping> = maps.lines().filter_map(MemoryMapping::parse).collect();
    let holder = mappings.iter().find(|mapping| mapping.addresses.contains(&address))?;
    let mut mapped_end = 0;
    for mapping in &mappings {
        if mapping.device == holder.device && mapping.inode == holder.inode {
            mapped_end = mapped_end.max(mapping.offset_of(mapping.addresses.end));
        }
    }
    Some(PlaceInFile { offset: holder.offset_of(address), mapped_end })
}

/// One line of `/proc/self/maps`.
struct MemoryMapping<'a> {
    addresses: Range<u64>,
    /// The offset in the file that the first address is mapped from.
    offset: u64,
    device: &'a str,
    inode: &'a str,
}

impl MemoryMapping<'_> {
    fn parse(line: &str) -> Option<MemoryMapping<'_>> {
        let columns: Vec<&str> = line.split_whitespace().collect();
        let [addresses, _permissions, offset, device, inode, ..] = columns[..] else {
            return None;
        };
        let (start, end) = addresses.split_once('-')?;
        let addresses = parse_hex(start)?..parse_hex(end)?;
        Some(MemoryMapping { addresses, offset: parse_hex(offset)?, device, inode })
    }

    fn offset_of(&self, address: u64) -> u64 {
        self.offset + (address - self.addresses.start)
    }
}

fn parse_hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_traced_to_its_offset_in_its_own_file() {
        let maps = "\
            10000-12000 r--p 00000000 08:01 77 /opt/my tools/mutagrade\n\
            12000-15000 r--p 00001000 08:01 77 /opt/my tools/mutagrade\n\
            15000-16000 rw-p 00004000 08:01 77 /opt/my tools/mutagrade\n\
            20000-90000 r-xp 00000000 08:01 78 /usr/lib/libc.so.6\n";
        let expected = PlaceInFile { offset: 0x1010, mapped_end: 0x5000 };
        assert_eq!(find_in_file(maps, 0x12010), Some(expected));
        assert_eq!(find_in_file(maps, 0x16000), None);
    }
}
