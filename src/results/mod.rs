//! Records, where they are stored, what they add up to, and every policy on grades.

mod collector;
pub mod credit;
pub mod earlier;
pub mod folder;
mod grading;
mod plan;
mod record;
pub mod run;
pub mod shards;
pub mod statistics;
pub mod tally;

pub use collector::{Collector, FinishedRun};
pub use earlier::{Earlier, Scoring};
pub use folder::{Folder, read_records};
pub use grading::{Graded, Grader};
pub use plan::{CaseInfo, GradingRequest, Plan};
pub use record::{FORMAT, Record};
pub use run::{Attention, Detail, RunResults};
