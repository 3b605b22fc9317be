//! Prebuilt libraries, which are loaded as they are.

use super::{BuildError, Built};
use crate::code::Code;
use crate::verdict::{Failure, Verdict};

pub fn build(code: &Code) -> Result<Built, BuildError> {
    let bytes = code.bytes();
    let why = match bytes {
        [0x7f, b'E', b'L', b'F', ..] if is_whole(bytes) => {
            return Ok(Built::in_full(bytes.to_vec()));
        }
        [0x7f, b'E', b'L', b'F', ..] => "it is cut short, damaged, or not for a 64-bit machine",
        [b'M', b'Z', ..] => "it was built for Windows",
        [0xcf, 0xfa, ..] | [0xca, 0xfe, ..] => "it was built for macOS",
        _ => "it is not an ELF file",
    };
    let message =
        format!("not a shared library for Linux: {why}. Build one with `cc -shared -fPIC`");
    Err(BuildError::Code(Failure::new(Verdict::Invalid, message)))
}

/// Whether every segment lies inside the file. The loader takes that on trust, and would crash.
fn is_whole(elf: &[u8]) -> bool {
    let number = |at: usize, size: usize| {
        let bytes = elf.get(at..at.checked_add(size)?)?;
        Some(bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let check = || {
        let (table, entry_size, entries) = (number(0x20, 8)?, number(0x36, 2)?, number(0x38, 2)?);
        (0..entries).try_for_each(|i| {
            let entry = table.checked_add(i * entry_size).filter(|&at| at < elf.len())?;
            let end = number(entry + 0x08, 8)?.checked_add(number(entry + 0x20, 8)?)?;
            (end <= elf.len()).then_some(())
        })
    };
    elf.get(4) == Some(&2) && check().is_some()
}
