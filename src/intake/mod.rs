//! Finding submissions in folders, archives and course platforms' downloads.
//!
//! [`AnswerFinder`] takes each of the user's paths through these steps:
//!
//! 1. `listing` makes the path a flat list of [`Entry`], by way of `walk` or `archive`.
//! 2. `layout` says whose each entry is, by a platform's names (`download`) or by the
//!    `people` that its folders and files seem to be.
//! 3. `assign` goes through one submitter's cases, and `choose` picks the file for each, from
//!    among its `rivals`. `take` makes that file an answer, with its `helpers`, and `unused` judges
//!    the files that are left. A `notebook` is read as a script.
//! 4. `attempts` keeps the last answer, where several paths hold one person's work.
//!
//! Every file gets a [`FileNote`] that says what became of it.

mod archive;
mod around;
mod assign;
mod attempts;
mod bundle;
mod choose;
mod chosen;
mod decision;
pub mod download;
mod entry;
mod finder;
mod handed_out;
mod helpers;
mod kept;
mod layout;
mod listing;
pub mod naming;
mod note;
mod notebook;
mod people;
mod rivals;
mod selected;
mod shard;
mod single;
pub mod source;
mod spool;
mod summary;
mod superseded;
mod take;
#[cfg(test)]
pub mod testing;
mod unused;
mod walk;

pub use entry::{Content, Entry};
pub use finder::{AnswerFinder, FoundAnswers};
pub use kept::KeptAnswer;
pub use naming::language_of;
pub use note::{FileNote, Handling};
pub use selected::SelectedCases;
pub use shard::Shard;
pub use single::{cases_defined_in, single};
pub use source::SELFTEST_MARK;
pub use summary::InputSummary;
