//! The page as a whole: gathering its parts, and the functions that its template calls.

use std::io::{self, Write};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::adjustments::{self, AdjustmentRow};
use super::attention::AttentionSection;
use super::capped::Capped;
use super::cohort_section::{CohortSection, SectionBuilder};
use super::data::PageData;
use super::models::ModelSection;
use super::wording::{line, sign};
use crate::report::run_report::{ReportInput, RunReport};
use crate::results::cohort::{ClassStatistics, Cohort};
use crate::results::{CaseInfo, RunResults};
use crate::text::{self, number};

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = concat!(
    include_str!("script/answers.js"),
    include_str!("script/place.js"),
    include_str!("script/mistakes.js"),
    include_str!("script/search.js"),
    include_str!("script/students.js"),
    include_str!("script/page.js"),
);
/// The title names at most this many cases.
const CASES_IN_TITLE: usize = 4;

pub struct HtmlReport;

impl RunReport for HtmlReport {
    fn file_name(&self) -> &'static str {
        "report.html"
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        ReportPage::of(input.run)?.write_into(to)
    }
}

/// All that the template shows.
#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct ReportPage<'a> {
    run: &'a RunResults,
    title: String,
    /// None if the run has no students.
    class: Option<ClassStatistics>,
    attention: AttentionSection,
    adjustments: Capped<AdjustmentRow>,
    models: ModelSection,
    /// The students' section and then the models', without either if it would be empty.
    cohorts: Vec<CohortSection>,
    students_shown: usize,
    student_count: usize,
    is_short_of_room: bool,
    /// JSON that is safe inside a `script` element.
    data: String,
}

impl ReportPage<'_> {
    /// Gathers the page's parts, in one pass over the run's records.
    fn of(run: &RunResults) -> io::Result<ReportPage<'_>> {
        let RunResults { plan, tally, .. } = run;
        let mut students = SectionBuilder::new(Cohort::people(tally), plan);
        let mut samples = SectionBuilder::new(Cohort::models(tally), plan);
        let mut data = PageData::new(run, students.shown_columns());
        let attention = AttentionSection::of(run, &mut data);
        let adjustments = adjustments::rows(run, &mut data);
        for stored in run.records() {
            let (record, detail) = stored?;
            let Some(row) = tally.row_of(&record.submitter) else { continue };
            let section = if row.is_model { &mut samples } else { &mut students };
            section.add(&record, detail, &mut data);
        }

        let student_count = students.cohort.members.len();
        data.make_room_for_examples();
        let mut cohorts = Vec::new();
        for section in [students, samples] {
            if !section.cohort.members.is_empty() {
                cohorts.push(section.finish(&mut data));
            }
        }
        Ok(ReportPage {
            run,
            class: ClassStatistics::of(tally, plan),
            title: title(run),
            attention,
            adjustments,
            models: ModelSection::of(run),
            cohorts,
            students_shown: data.students_shown(),
            student_count,
            is_short_of_room: data.is_short_of_room(),
            data: data.to_json()?,
        })
    }
}

/// What the run is of: the title of its one case, or else the ids of the cases that were answered.
fn title(run: &RunResults) -> String {
    let cohorts = [Cohort::people(&run.tally), Cohort::models(&run.tally)];
    let mut cases: Vec<&CaseInfo> = Vec::new();
    for (column, case) in run.plan.cases.iter().enumerate() {
        if cohorts.iter().any(|cohort| cohort.has_answered(column)) {
            cases.push(case);
        }
    }
    if cases.is_empty() {
        cases.extend(&run.plan.cases);
    }
    if let [CaseInfo { id, title: Some(title), .. }] = cases[..] {
        return line(&format!("{id}: {title}"));
    }
    let named: Vec<String> = cases.iter().take(CASES_IN_TITLE).map(|case| line(&case.id)).collect();
    match cases.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {}", named.join(", "), text::count(more, "more case")),
    }
}

/// A class's mean or median to two decimals, or a dash if no student's total is known.
fn average(points: &Option<f64>) -> String {
    match points {
        Some(points) => number((points * 100.0).round() / 100.0),
        None => "–".to_owned(),
    }
}

/// How a Content-Security-Policy names the one script or style that it allows.
fn policy_hash(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_policy_names_a_source_by_its_hash_in_base_64() {
        assert_eq!(policy_hash(""), "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='");
    }

    #[test]
    fn an_average_has_at_most_two_decimals() {
        assert_eq!([&Some(2.0 / 3.0), &Some(4.0), &None].map(average), ["0.67", "4", "–"]);
    }
}
