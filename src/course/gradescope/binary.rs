//! Whether a build of the grader will start on the platform: Ubuntu 22.04 on x86-64.

use super::results;

const GLIBC: [u32; 2] = [2, 35];
const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2";
/// ELF, 64 bits, little-endian.
const MAGIC: &[u8] = b"\x7fELF\x02\x01";
const SHT_GNU_VERNEED: usize = 0x6fff_fffe;

/// Why it would not do there, if it would not.
pub fn unfit(binary: &[u8]) -> Option<String> {
    let elf = Elf(binary);
    if !binary.starts_with(MAGIC) || elf.number(18, 2) != Some(libc::EM_X86_64.into()) {
        return Some("it is not a program for x86-64 Linux".to_owned());
    }
    let Some(versions) = elf.needed_versions().filter(|_| elf.loader() == Some(LOADER)) else {
        return Some("it is damaged, or is not linked against the system's glibc".to_owned());
    };
    let newer: Vec<&str> = versions.into_iter().filter(|version| is_too_new(version)).collect();
    if !newer.is_empty() {
        return Some(format!("it needs {}, and the platform has glibc 2.35", newer.join(" and ")));
    }
    let command = results::COMMAND.as_bytes();
    (!binary.windows(command.len()).any(|bytes| bytes == command))
        .then(|| "it is not a release of mutagrade that can be an autograder".to_owned())
}

/// Versions with no number, such as `GLIBC_ABI_DT_RELR`, all came after 2.35.
fn is_too_new(version: &str) -> bool {
    version.strip_prefix("GLIBC_").is_some_and(|number| {
        let parts = number.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>();
        !parts.is_ok_and(|parts| parts[..] <= GLIBC[..])
    })
}

/// The offsets are those of elf(5).
struct Elf<'a>(&'a [u8]);

impl<'a> Elf<'a> {
    /// A field of the file. One too large to be a place in it is damage, and could overflow a sum.
    fn number(&self, at: usize, size: usize) -> Option<usize> {
        let bytes = self.0.get(at..at + size)?.iter().rev();
        Some(bytes.fold(0, |n, &byte| n << 8 | usize::from(byte))).filter(|n| n >> 32 == 0)
    }

    fn text(&self, at: usize) -> Option<&'a [u8]> {
        self.0.get(at..)?.split(|&byte| byte == 0).next()
    }

    fn loader(&self) -> Option<&'a [u8]> {
        let (first, size, count) = (self.number(32, 8)?, self.number(54, 2)?, self.number(56, 2)?);
        let mut segments = (0..count).map(|i| first + i * size);
        let loader = segments.find(|&at| self.number(at, 4) == Some(libc::PT_INTERP as usize))?;
        self.text(self.number(loader + 8, 8)?)
    }

    /// The loader checks this list, so a version counts even if only weak symbols have it.
    fn needed_versions(&self) -> Option<Vec<&'a str>> {
        let (first, size, count) = (self.number(40, 8)?, self.number(58, 2)?, self.number(60, 2)?);
        let mut sections = (0..count).map(|i| first + i * size);
        let needs = sections.find(|&at| self.number(at + 4, 4) == Some(SHT_GNU_VERNEED))?;
        let names = self.number(first + self.number(needs + 40, 4)? * size + 24, 8)?;
        let mut versions = Vec::new();
        for library in self.chain(self.number(needs + 24, 8)?) {
            for version in self.chain(library + self.number(library + 8, 4)?) {
                let name = self.text(names + self.number(version + 8, 4)?)?;
                versions.push(str::from_utf8(name).ok()?);
            }
        }
        Some(versions)
    }

    /// The places in a list whose entries each end in the distance to the next.
    fn chain(&self, first: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(at + self.number(at + 12, 4).filter(|&step| step > 0)?);
        std::iter::successors(Some(first), next)
    }
}
