//! What building takes in any language: a toolchain, a confined workspace, and the artifact that results.
//!
//! How each language uses these is in `language`.

mod artifact;
mod diagnostics;
mod precompiled;
mod toolchain;
mod workspace;

pub use artifact::{Artifact, Built, Renaming, Route, Runtime, ServerCommand};
pub use diagnostics::{cause_of, compile_error};
pub use precompiled::{HeaderSet, Precompiled, PrecompiledHeaders};
pub use toolchain::{Toolchain, ask, identity, which, which_in};
pub use workspace::{Compilation, Workspace};
