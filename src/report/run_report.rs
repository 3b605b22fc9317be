//! What every report in the output folder has in common.

use std::io::{self, Write};

use crate::course::gradebook::Gradebook;
use crate::results::RunResults;

/// All that a report can be made from.
pub struct ReportInput<'a> {
    pub run: &'a RunResults,
    /// The course platform's gradebook, already filled in, if the user gave one.
    pub gradebook: Option<&'a Gradebook>,
}

impl ReportInput<'_> {
    /// Whether the run is only a part of one, which `merge` is to join with the others.
    pub fn is_shard(&self) -> bool {
        self.run.plan.shard.is_some()
    }
}

/// One file of the output folder.
pub trait RunReport {
    fn file_name(&self) -> &'static str;

    /// Whether this run gets the file. Unless a report says otherwise, every run but a shard does.
    fn is_wanted(&self, input: &ReportInput) -> bool {
        !input.is_shard()
    }

    /// Writes the file's content. The same run must always give the same bytes.
    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()>;
}
