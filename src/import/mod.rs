//! Making cases out of the records of other collections.
//!
//! A source (see `source.rs`) turns a file's text into drafts of cases, and the [`Importer`] tries
//! each draft and adds it to the suite. A record's code is parsed here, and run only by the engine.

mod domain;
mod draft;
mod failure_map;
mod importer;
mod input;
pub mod python;
mod replay;
mod seal;
mod source;

pub use draft::CaseDraft;
pub use importer::{Importer, Placement};
pub use input::read;
