//! Records, where they are stored, what they add up to, and every policy on grades.
//!
//! A [`Grader`] makes a [`Record`] of each submission, and a [`Collector`] gathers those into the
//! [`RunResults`] of a [`Plan`]. Points, pass@k, rankings and groups of mistakes are all computed here
//! from that, so that a report has only to render them. A [`Folder`] stores the run.

pub mod adjustments;
mod attention;
mod broken_cells;
pub mod cohort;
mod collector;
pub mod comparison;
pub mod credit;
pub mod detail;
mod earlier;
mod failure_kind;
pub mod folder;
mod graded;
mod graded_code;
mod grading;
pub mod mistakes;
mod plan;
mod record;
mod run;
mod same_answers;
pub mod sample_counts;
pub mod scores;
mod scoring;
pub mod shards;
mod spool;
pub mod standings;
pub mod statistics;
pub mod tally;
#[cfg(test)]
pub mod testing;
mod turns;
mod verdict_counts;

pub use attention::Attention;
pub use collector::{Collector, FinishedRun};
pub use detail::Detail;
pub use folder::{Folder, read_records};
pub use graded::Graded;
pub use graded_code::GradedCode;
pub use grading::Grader;
pub use plan::{CaseInfo, GradingRequest, Plan};
pub use record::{FORMAT, Record};
pub use run::RunResults;
pub use scoring::Scoring;
pub use verdict_counts::VerdictCounts;
