//! Prebuilt libraries, which are loaded as they are.

use object::Endianness;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, ProgramHeader};

use super::c::{self, C};
use super::dialect::Dialect;
use super::support::{BuildTools, FoundProgram, LanguageSupport, SolverSource};
use crate::build::{Artifact, Built, Route, Toolchain};
use crate::value::Signature;
use crate::verdict::{Failure, SolverError, Verdict};

/// A library exports the C entry point, so its author is shown the C ABI.
pub struct Prebuilt;

impl LanguageSupport for Prebuilt {
    fn program_names(&self) -> &'static [&'static str] {
        &[]
    }

    fn probe(&self, _found: &FoundProgram) -> Result<Toolchain, String> {
        Ok(Toolchain { runtime: c::plain_runtime().into(), ..Toolchain::default() })
    }

    fn canary(&self) -> Option<&'static str> {
        None
    }

    fn build(
        &self,
        tools: &BuildTools,
        solver: SolverSource,
        _quickest: Route,
    ) -> Result<Built, SolverError> {
        let library = solver.code.bytes();
        if let Some(why) = why_unloadable(library) {
            let message =
                format!("not a shared library for Linux: {why}. Build one with `cc -shared -fPIC`");
            return Ok(Built::Refused(Failure::new(Verdict::Invalid, message)));
        }
        let declaration = self.declaration(solver.signature);
        Ok(Built::Ready(Artifact::new(
            solver.code.language,
            library,
            Route::Full,
            &tools.toolchain.runtime,
            declaration,
        )?))
    }

    fn declaration(&self, signature: &Signature) -> String {
        c::abi::declaration(signature)
    }

    fn header(&self, signature: &Signature) -> String {
        c::abi::header(signature, true, "")
    }

    fn stub(&self, signature: &Signature) -> String {
        c::abi::stub(signature)
    }

    fn example(&self) -> &'static str {
        C.example()
    }

    /// A library is not read until its turn, so nothing shows that it lacks `solve`.
    fn may_be_an_answer(&self, _text: &str, _entry: &str) -> bool {
        true
    }

    fn dialect(&self) -> Option<Dialect> {
        None
    }

    fn mutation_cost(&self) -> u8 {
        u8::MAX
    }
}

/// Why a file must not be given to the loader, if it must not.
pub fn why_unloadable(file: &[u8]) -> Option<&'static str> {
    match file {
        [0x7f, b'E', b'L', b'F', ..] if is_whole(file) => None,
        [0x7f, b'E', b'L', b'F', ..] => {
            Some("it is cut short, damaged, or not for a 64-bit machine")
        }
        [b'M', b'Z', ..] => Some("it was built for Windows"),
        [0xcf, 0xfa, ..] | [0xca, 0xfe, ..] => Some("it was built for macOS"),
        _ => Some("it is not an ELF file"),
    }
}

/// Whether every segment of an ELF file lies inside it. The loader takes that on trust, and would crash.
fn is_whole(file: &[u8]) -> bool {
    let Ok(header) = FileHeader64::<Endianness>::parse(file) else { return false };
    let Ok(endian) = header.endian() else { return false };
    let Ok(segments) = header.program_headers(endian, file) else { return false };
    segments.iter().all(|segment| segment.data(endian, file).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_elf_file_is_loadable_and_the_start_of_one_is_not() {
        let file = std::fs::read("/bin/sh").unwrap();
        assert_eq!(why_unloadable(&file), None);
        assert!(why_unloadable(&file[..4096]).unwrap().contains("cut short"));
        assert_eq!(why_unloadable(b"MZ\x90"), Some("it was built for Windows"));
        assert_eq!(why_unloadable(b""), Some("it is not an ELF file"));
    }
}
