//! Whether a build of the grader will start on the platform: Ubuntu 22.04 on x86-64.

use object::LittleEndian;
use object::elf::{EM_X86_64, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader};

use super::results;

/// The platform's version of glibc.
const GLIBC: [u32; 2] = [2, 35];
/// The path of that glibc's dynamic loader.
const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2";

type ElfHeader = FileHeader64<LittleEndian>;

/// Why the file with these bytes cannot be the platform's grader, if it cannot.
pub fn unfit(binary: &[u8]) -> Option<String> {
    let Some(header) = x86_64_header(binary) else {
        return Some("it is not a program for x86-64 Linux".to_owned());
    };
    let versions = match needed_versions(header, binary) {
        Some(versions) if loader(header, binary) == Some(LOADER) => versions,
        _ => return Some("it is damaged, or is not linked against the system's glibc".to_owned()),
    };
    let too_new: Vec<&str> = versions.into_iter().filter(|version| is_too_new(version)).collect();
    if !too_new.is_empty() {
        return Some(format!(
            "it needs {}, and the platform has glibc 2.35",
            too_new.join(" and ")
        ));
    }
    // A release that can be an autograder holds the name of the command that the scripts call.
    let command = results::COMMAND.as_bytes();
    if !binary.windows(command.len()).any(|bytes| bytes == command) {
        return Some("it is not a release of mutagrade that can be an autograder".to_owned());
    }
    None
}

/// The file's header, if it is a 64-bit little-endian ELF file for x86-64.
fn x86_64_header(binary: &[u8]) -> Option<&ElfHeader> {
    let header = ElfHeader::parse(binary).ok()?;
    if header.is_little_endian() && header.e_machine(LittleEndian) == EM_X86_64 {
        Some(header)
    } else {
        None
    }
}

/// The path of the dynamic loader that the program asks for. A static program asks for none.
fn loader<'a>(header: &ElfHeader, binary: &'a [u8]) -> Option<&'a [u8]> {
    for segment in header.program_headers(LittleEndian, binary).ok()? {
        if let Some(path) = segment.interpreter(LittleEndian, binary).ok()? {
            return Some(path);
        }
    }
    None
}

/// The symbol versions that the program needs, such as `GLIBC_2.34`, unless the list is missing or
/// damaged.
///
/// The loader checks this whole list, so a version counts even if only weak symbols have it.
fn needed_versions<'a>(header: &ElfHeader, binary: &'a [u8]) -> Option<Vec<&'a str>> {
    let sections = header.sections(LittleEndian, binary).ok()?;
    let (libraries, names_section) = sections.gnu_verneed(LittleEndian, binary).ok()??;
    let names = sections.strings(LittleEndian, binary, names_section).ok()?;
    let mut versions = Vec::new();
    for library in libraries {
        let (_, library_versions) = library.ok()?;
        for version in library_versions {
            let name = version.ok()?.name(LittleEndian, names).ok()?;
            versions.push(str::from_utf8(name).ok()?);
        }
    }
    Some(versions)
}

/// Whether a symbol version is one of glibc's that the platform lacks.
fn is_too_new(version: &str) -> bool {
    let Some(number) = version.strip_prefix("GLIBC_") else { return false };
    match number.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>() {
        Ok(parts) => parts[..] > GLIBC[..],
        // Versions with no number, such as `GLIBC_ABI_DT_RELR`, all came after 2.35.
        Err(_) => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        for version in ["GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_2.35", "GCC_4.2.0"] {
            assert!(!is_too_new(version), "{version}");
        }
        for version in ["GLIBC_2.36", "GLIBC_2.100", "GLIBC_3.0", "GLIBC_ABI_DT_RELR"] {
            assert!(is_too_new(version), "{version}");
        }
    }

    #[test]
    fn a_header_alone_is_a_damaged_program_if_it_is_for_x86_64() {
        let mut header = [0; 64];
        header[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
        assert!(unfit(&header).unwrap().contains("not a program for x86-64"));
        // This is `e_machine`.
        header[18] = 62;
        assert!(unfit(&header).unwrap().contains("it is damaged"));
    }
}
