//! What building takes in any language: a toolchain, a confined workspace, and the artifact that results.
//!
//! How each language uses these is in `language`.

mod artifact;
mod diagnostics;
mod precompiled;
mod toolchain;
mod workspace;

pub use artifact::{Artifact, Built, Renaming, Route, Runtime, ServerCommand};
pub use diagnostics::{cause_of, compile_error, excerpt};
pub use precompiled::{HeaderSet, Precompiled, PrecompiledHeaders};
pub use toolchain::{Toolchain, ask, identity, which, which_in};
pub use workspace::{Compilation, Workspace};

// SHIM: use language::of
pub fn declaration(l: crate::code::Language, s: &crate::value::Signature) -> String {
    crate::language::of(l).declaration(s)
}
// SHIM: use language::of
pub fn c_header(s: &crate::value::Signature) -> String {
    crate::language::of(crate::code::Language::C).header(s)
}
// SHIM: use language::of
pub fn stub(l: crate::code::Language, s: &crate::value::Signature) -> crate::code::Code {
    crate::code::Code::new(l, crate::language::of(l).stub(s).as_bytes())
}
// SHIM: use language::of
pub fn tokens(text: &str, l: crate::code::Language) -> Vec<&str> {
    crate::language::of(l).tokens(text)
}
// SHIM: nothing uses worker::python_command now
pub struct Interpreter {
    pub program: std::path::PathBuf,
    pub prefix: std::path::PathBuf,
    pub path: Vec<std::path::PathBuf>,
    pub library_path: Option<std::path::PathBuf>,
}
