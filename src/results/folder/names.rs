//! The names in an output folder that the grader itself reads or looks after.
//!
//! The other reports' names are in the table in `report`, which hands them to `Folder::publish`.

/// The records, one to a line.
pub const RESULTS: &str = "results.jsonl";
/// The scores. It also identifies a run that left no inventory.
pub const SUMMARY: &str = "summary.json";
/// The folder with a file for each student.
pub const FEEDBACK: &str = "feedback";
/// The folder with each person's graded code, as `code/<case>/<submitter>/<file>`.
pub const CODE: &str = "code";
/// The folder of the runs that were replaced.
pub const PREVIOUS: &str = "previous";
/// The list of the files that the run wrote.
pub const INVENTORY: &str = ".mutagrade-inventory.json";
