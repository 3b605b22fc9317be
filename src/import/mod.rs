//! Making cases out of the records of other collections.
//!
//! A source (see `source.rs`) turns a file's text into records, and the [`Importer`] tries
//! the draft of each one's case and adds it to the suite. A record's code is parsed here, and run only by the engine.

mod benchmark;
mod domain;
mod draft;
mod failure_map;
mod importer;
mod input;
mod located;
pub mod python;
mod replay;
mod seal;
mod source;

pub use draft::CaseDraft;
pub use importer::{Imported, Importer, Placement};
pub use input::read;
pub use source::SourceRecord;
