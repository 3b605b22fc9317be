//! `to-adjust.csv`: a sheet for `--adjust`, with a row for each thing that there is to decide on.

use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use super::spreadsheet::{paragraph_cell, text_cell};
use crate::course::adjust_sheet::{self, DECISION_COLUMNS, INFORMATION_COLUMNS};
use crate::results::adjustments::Subject;
use crate::results::adjustments::to_decide::{self, Topic};

pub struct ToAdjustCsv;

impl RunReport for ToAdjustCsv {
    fn file_name(&self) -> &'static str {
        adjust_sheet::FILE
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        let mut sheet = csv::Writer::from_writer(to);
        sheet.write_record(DECISION_COLUMNS.iter().chain(&INFORMATION_COLUMNS))?;
        for topic in to_decide::list(input.run)? {
            sheet.write_record(cells(&topic))?;
        }
        sheet.flush()
    }
}

fn cells(topic: &Topic) -> Vec<String> {
    let mut cells = match &topic.subject {
        Some(Subject::Submitter(id)) => vec![text_cell(id), String::new()],
        Some(Subject::Mistake(name)) => vec![String::new(), mistake_cell(name)],
        None => vec![String::new(); 2],
    };
    cells.push(text_cell(topic.case.as_deref().unwrap_or_default()));
    match topic.decision {
        Some(decision) => cells.extend([
            number_cell(decision.score),
            number_cell(decision.days_late),
            paragraph_cell(decision.comment.as_deref().unwrap_or_default()),
        ]),
        None => cells.extend(vec![String::new(); 3]),
    }
    let count = if topic.people.is_empty() { None } else { Some(topic.people.len()) };
    cells.extend([number_cell(count), text_cell(&topic.who()), text_cell(&topic.about)]);
    cells
}

fn number_cell(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// A spreadsheet would round a fingerprint that reads as a number, unless an apostrophe comes first.
fn mistake_cell(name: &str) -> String {
    if name.parse::<f64>().is_ok() { format!("'{name}") } else { text_cell(name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fingerprint_that_reads_as_a_number_gets_an_apostrophe() {
        assert_eq!(mistake_cell("0123456789012345"), "'0123456789012345");
        assert_eq!(mistake_cell("12345678901234e5"), "'12345678901234e5");
        assert_eq!(mistake_cell("12345678901234f5"), "12345678901234f5");
    }
}
