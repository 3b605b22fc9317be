//! `files.csv`: what became of each submitted file, and why.

use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use super::spreadsheet::text_cell;
use crate::intake::Handling;

pub struct FilesCsv;

impl RunReport for FilesCsv {
    fn file_name(&self) -> &'static str {
        "files.csv"
    }

    fn is_wanted(&self, input: &ReportInput) -> bool {
        !input.is_shard() && !input.run.plan.files.is_empty()
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        let mut sheet = csv::Writer::from_writer(to);
        sheet.write_record(["submitter", "file", "handling", "why"])?;
        for note in &input.run.plan.files {
            let handling = match note.handling {
                Handling::Graded => "graded",
                Handling::Ignored => "ignored",
                Handling::NeedsAPerson => "needs a person",
            };
            sheet
                .write_record([&note.submitter, &note.path, handling, &note.why].map(text_cell))?;
        }
        sheet.flush()
    }
}
