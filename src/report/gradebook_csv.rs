//! `gradebook.csv`: the course platform's own gradebook, with this run's marks filled in.

use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use crate::course::gradebook;

pub struct GradebookCsv;

impl RunReport for GradebookCsv {
    fn file_name(&self) -> &'static str {
        gradebook::FILE
    }

    fn is_wanted(&self, input: &ReportInput) -> bool {
        input.gradebook.is_some()
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        match input.gradebook {
            Some(gradebook) => gradebook.write(to),
            None => Ok(()),
        }
    }
}
