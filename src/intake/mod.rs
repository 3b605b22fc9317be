//! Finding submissions in folders, archives and course platforms' downloads.
//!
//! [`AnswerFinder`] takes each of the user's paths through these steps:
//!
//! 1. `listing` makes the path a flat list of [`Entry`], by way of `walk` or `archive`.
//! 2. `layout` says whose each entry is, by a platform's names (`download`) or by folders.
//! 3. `assign` goes through one submitter's cases, and `choose` picks the file for each. `take`
//!    makes that file an answer, with its `helpers`, and `unused` judges the files that are left.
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
mod counted;
mod decision;
pub mod download;
mod entry;
mod finder;
mod helpers;
mod layout;
mod listing;
pub mod naming;
mod note;
mod selected;
mod shard;
mod single;
pub mod source;
mod spool;
mod summary;
mod take;
#[cfg(test)]
pub mod testing;
mod unused;
mod walk;

pub use chosen::ChosenAnswer;
pub use entry::{Content, Entry};
pub use finder::{AnswerFinder, FoundAnswers};
pub use naming::{case_named_by, language_of};
pub use note::{FileNote, Handling};
pub use selected::SelectedCases;
pub use shard::Shard;
pub use single::single;
pub use summary::InputSummary;
