//! Filling marks and feedback into the instructor's own gradebook. No other cell changes.
//!
//! A platform finds the `Form` in the `Sheet`. The rest is the same for every platform: `matching`
//! finds each submitter's rows, and `fill` enters the marks.

mod file;
mod fill;
mod fill_report;
pub(super) mod form;
pub(super) mod ids;
mod lateness;
mod matching;
pub(super) mod points;
mod roster;
pub(super) mod sheet;

pub use file::{FILE, Gradebook};
pub use fill_report::FillReport;
pub use roster::Enrolled;
