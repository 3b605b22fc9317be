//! All that differs between languages, behind the trait [`LanguageSupport`].
//!
//! Each language has a folder with its toolchain, its build, its side of the C ABI, the outline of its
//! source, its mutation dialect and its templates. `table.rs` lists the languages.

#![warn(clippy::wildcard_enum_match_arm)]

mod c;
pub mod dialect;
pub mod forbid;
mod lexer;
mod lookalikes;
mod pieces;
mod prebuilt;
mod printing;
mod python;
mod rust;
mod shape;
mod support;
mod syntax;
mod table;
mod toolchains;
mod uses;

pub use lexer::{has_an_ellipsis_line, words};
pub use lookalikes::point_out_lookalike;
pub use pieces::{Piece, PieceKind};
#[cfg(any(fuzzing, test))]
pub use prebuilt::why_unloadable;
pub use printing::{may_buffer_its_output, may_print};
pub use python::{WORKER_MODULES as PYTHON_WORKER_MODULES, string_open_after};
pub use shape::Shape;
pub use support::{
    BuildTools, Diagnostics, HelperSearch, LanguageSupport, SolverSource, SourceFile, Symbols,
};
pub use syntax::{SyntaxNode, SyntaxTree};
pub use table::{functions, likeliest, likeliest_for_a_body, of, parse};
pub use toolchains::Toolchains;
