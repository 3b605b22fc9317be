//! What a collection of records must give, so that it can be imported.

use super::benchmark::Task;
use super::draft::CaseDraft;
use super::located::Located;

/// A collection whose records can become cases. `SOURCES` in `input.rs` lists every one.
pub trait ImportSource {
    /// Each record in the text of a file, or why it cannot be read.
    ///
    /// The list is empty if the text is not this source's, and the next source is then asked.
    fn read(&self, text: &str) -> Vec<Located<SourceRecord>>;
}

/// One record of a collection.
pub enum SourceRecord {
    /// A record that states its fixtures.
    Draft(Box<CaseDraft>),
    /// A benchmark's task, whose fixtures are known only once its code has been run.
    Task(Box<Task>),
}
