//! The output folder, which holds one run and loses nothing: no earlier run, and no file of the user's.
//!
//! A run's files are first made in a [`DraftFolder`]. The inventory then tells the old run's files from
//! the user's. The old run is copied to `previous/`, and a file of the user's that is in the way to
//! `kept-1/`. Only then are the new files moved into place.

mod changes;
mod claim;
mod draft;
mod inventory;
mod kept;
mod names;
mod previous;
mod records;
mod safe_names;
mod survey;
mod update;

pub use self::claim::Folder;
pub use self::draft::DraftFolder;
pub use self::inventory::scoring_of;
pub use self::names::{CODE, FEEDBACK, RESULTS, SUMMARY};
pub use self::records::read_records;
pub use self::safe_names::SafeNames;

#[cfg(test)]
mod tests;
