//! `results.jsonl`: a record for each submission.

use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use crate::results::folder::RESULTS;

pub struct ResultsJsonl;

impl RunReport for ResultsJsonl {
    fn file_name(&self) -> &'static str {
        RESULTS
    }

    fn is_wanted(&self, _input: &ReportInput) -> bool {
        true
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        input.run.copy_records(to)
    }
}
