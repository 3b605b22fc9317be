//! `grades.csv`: a row for each submitter, with the points for each case and their total.

use std::collections::HashSet;
use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use super::spreadsheet::text_cell;
use crate::results::Plan;
use crate::results::adjustments::changes;
use crate::results::tally::SubmitterTally;
use crate::text::number;

pub struct GradesCsv;

impl RunReport for GradesCsv {
    fn file_name(&self) -> &'static str {
        "grades.csv"
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        let run = input.run;
        let need_a_person: HashSet<&str> =
            run.attention().iter().map(|item| item.submitter).collect();
        let mut sheet = csv::Writer::from_writer(to);
        sheet.write_record(titles(&run.plan))?;
        for row in &run.tally.rows {
            let needs_a_person = need_a_person.contains(row.submitter.as_str());
            sheet.write_record(cells(row, &run.plan, needs_a_person))?;
        }
        sheet.flush()
    }
}

fn titles(plan: &Plan) -> Vec<String> {
    let mut titles = vec!["submitter", "name"];
    titles.extend(plan.cases.iter().map(|case| case.id.as_str()));
    titles.extend(["total", "out_of", "late", "needs_a_person"]);
    if !plan.adjustments.is_empty() {
        titles.push("adjustments");
    }
    titles.into_iter().map(text_cell).collect()
}

fn cells(row: &SubmitterTally, plan: &Plan, needs_a_person: bool) -> Vec<String> {
    let mut cells =
        vec![text_cell(&row.submitter), text_cell(row.name.as_deref().unwrap_or_default())];
    for (cell, case) in row.cells.iter().zip(&plan.cases) {
        cells.push(points_cell(cell.points(case)));
    }
    cells.push(points_cell(row.points(&plan.cases)));
    cells.push(number(plan.max_points()));
    cells.push(yes_or_blank(row.late));
    cells.push(yes_or_blank(needs_a_person));
    if !plan.adjustments.is_empty() {
        cells.push(text_cell(&changes::in_one_line(row, &plan.cases)));
    }
    cells
}

/// Points that the grader's error has left unknown are blank, since a blank is no zero.
fn points_cell(points: Option<f64>) -> String {
    points.map(number).unwrap_or_default()
}

fn yes_or_blank(flag: bool) -> String {
    if flag { "yes".to_owned() } else { String::new() }
}
