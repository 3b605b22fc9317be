//! `summary.json`: each submitter's score, in all the ways that it is stated.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::run_report::{ReportInput, RunReport};
use crate::results::folder::SUMMARY;
use crate::results::scores::SubmitterScores;
use crate::results::{Attention, CaseInfo, FORMAT, RunResults, VerdictCounts};

pub struct SummaryJson;

/// The content of the file. Its fields are format 1, and `docs/results.md` describes each.
#[derive(Serialize)]
struct Summary<'a> {
    format: u32,
    grader: &'static str,
    suite_sha256: &'a str,
    max_points: f64,
    verdicts: VerdictCounts,
    cases: Vec<serde_json::Value>,
    needs_a_person: Vec<Attention<'a>>,
    #[serde(serialize_with = "each_submitter")]
    submitters: &'a RunResults,
}

/// Works out each submitter's scores only as they are written, since they have figures for every case.
fn each_submitter<S: Serializer>(run: &&RunResults, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(run.tally.rows.iter().map(|row| SubmitterScores::of(row, &run.plan)))
}

impl RunReport for SummaryJson {
    fn file_name(&self) -> &'static str {
        SUMMARY
    }

    fn is_wanted(&self, _input: &ReportInput) -> bool {
        true
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *to, &Summary::of(input.run))?;
        writeln!(to)
    }
}

impl Summary<'_> {
    fn of(run: &RunResults) -> Summary<'_> {
        let RunResults { plan, tally, .. } = run;
        let mut cases = Vec::new();
        for (column, case) in plan.cases.iter().enumerate() {
            cases.push(case_summary(case, &tally.verdicts_of_case(column)));
        }
        Summary {
            format: FORMAT,
            grader: env!("CARGO_PKG_VERSION"),
            suite_sha256: &plan.suite_sha256,
            max_points: plan.max_points(),
            verdicts: tally.verdicts(),
            cases,
            needs_a_person: run.attention(),
            submitters: run,
        }
    }
}

/// One entry of `cases`. As a JSON value, it has all of its keys in alphabetical order.
fn case_summary(case: &CaseInfo, verdicts: &VerdictCounts) -> serde_json::Value {
    serde_json::json!({
        "case": case.id,
        "group": case.group,
        "weight": case.weight,
        "sha256": case.sha256,
        "verdicts": verdicts,
    })
}
