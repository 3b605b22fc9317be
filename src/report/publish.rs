//! The table of reports, and writing them all to the output folder.

use std::{io, panic, thread};

use super::files_csv::FilesCsv;
use super::gradebook_csv::GradebookCsv;
use super::grades_csv::GradesCsv;
use super::html::HtmlReport;
use super::junit::JunitXml;
use super::records::ResultsJsonl;
use super::run_report::{ReportInput, RunReport};
use super::shard_manifest::ShardJson;
use super::summary::SummaryJson;
use super::to_adjust_csv::ToAdjustCsv;
use super::{code_folder, feedback};
use crate::course::gradebook::Gradebook;
use crate::error::Error;
use crate::results::folder::{CODE, DraftFolder, FEEDBACK};
use crate::results::{FinishedRun, Folder, RunResults};

/// Every file that a run may write beside `feedback/` and `code/`. A new report needs a line here, and no more.
const REPORTS: &[&dyn RunReport] = &[
    &ResultsJsonl,
    &SummaryJson,
    &ShardJson,
    &HtmlReport,
    &GradesCsv,
    &ToAdjustCsv,
    &JunitXml,
    &FilesCsv,
    &GradebookCsv,
];

/// Writes every report that the run gets, and the students' feedback. If any fails, none is kept.
pub fn publish(
    run: &FinishedRun,
    gradebook: Option<&Gradebook>,
    folder: &mut Folder,
) -> Result<(), Error> {
    let input = ReportInput { run: &run.results, gradebook };
    let with_code = folder.owns_code();
    folder.publish(&run.scoring, &output_names(), |draft| write_all(&input, with_code, draft))
}

/// The names in an output folder that belong to runs, whether or not this run writes them.
fn output_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = REPORTS.iter().map(|report| report.file_name()).collect();
    names.extend([FEEDBACK, CODE]);
    names
}

fn write_all(input: &ReportInput, with_code: bool, draft: &DraftFolder) -> io::Result<()> {
    if input.is_shard() {
        return write_reports(input, draft);
    }
    // A file for each student takes as long as all the rest, so a second thread writes those.
    let run = input.run;
    thread::scope(|scope| {
        let second =
            thread::Builder::new().spawn_scoped(scope, || write_folders(run, with_code, draft));
        write_reports(input, draft)?;
        match second {
            Ok(second) => second.join().unwrap_or_else(|why| panic::resume_unwind(why)),
            // The machine has no thread to spare.
            Err(_) => write_folders(run, with_code, draft),
        }
    })
}

fn write_folders(run: &RunResults, with_code: bool, draft: &DraftFolder) -> io::Result<()> {
    feedback::write(run, draft)?;
    if with_code {
        code_folder::write(run, draft)?;
    }
    Ok(())
}

fn write_reports(input: &ReportInput, draft: &DraftFolder) -> io::Result<()> {
    for report in REPORTS {
        if report.is_wanted(input) {
            draft.write(report.file_name(), |file| report.write(input, file))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_reports_have_one_name() {
        let names = output_names();
        assert_eq!(BTreeSet::from_iter(&names).len(), names.len());
    }
}
