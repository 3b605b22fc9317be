//! Runs too large to grade in a test, made up record by record.

use super::HtmlReport;
use crate::report::run_report::{ReportInput, RunReport};
use crate::results::testing::{plan, record, sample};
use crate::results::{Detail, Record, RunResults};
use crate::verdict::Verdict;

const MIB: usize = 1 << 20;

/// An empty run of the cases `case-0`, `case-1` and so on.
fn run_of(cases: usize) -> RunResults {
    let ids: Vec<String> = (0..cases).map(|number| format!("case-{number}")).collect();
    let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    RunResults::new(plan(&ids), tempfile::tempfile().unwrap())
}

fn add(run: &mut RunResults, record: Record, code: String) {
    run.add(&record, Some(Detail { code, ..Detail::default() })).unwrap();
}

fn page(mut run: RunResults) -> String {
    run.finish().unwrap();
    let mut page = Vec::new();
    HtmlReport.write(&ReportInput { run: &run, gradebook: None }, &mut page).unwrap();
    String::from_utf8(page).unwrap()
}

/// A student's wrong answer, whose message and fingerprint come from the number `way`.
fn wrong(student: usize, case: usize, way: usize) -> Record {
    let record = record(&format!("s{student}"), &format!("case-{case}"), Verdict::Wrong);
    Record { message: format!("got {way}"), fingerprint: Some(way.to_string()), ..record }
}

#[test]
fn a_class_of_400_with_12_cases_fits_whole() {
    let starter: String =
        (0..50).map(|line| format!("    x = x + step({line}, v, dt);\n")).collect();
    let mut run = run_of(12);
    for i in 0..4800 {
        add(&mut run, wrong(i / 12, i % 12, i), format!("{starter}// attempt number {i}\n"));
    }
    let page = page(run);
    assert!(page.len() < 2 * MIB);
    assert!(page.contains("attempt number 4799") && !page.contains("class=\"notice\">This shows"));
    assert_eq!(page.matches("step(7, v, dt)").count(), 1);
}

#[test]
fn a_hundred_thousand_samples_make_a_small_page() {
    let reply = sample("m", "case-0", 0, Verdict::Wrong).reply;
    let mut run = run_of(4);
    for i in 0..100_000 {
        let record = Record { sample: i / 12, reply: reply.clone(), ..wrong(i % 3, i % 4, i) };
        add(&mut run, record, format!("sample {i}"));
    }
    let page = page(run);
    assert!(page.len() < MIB / 4);
    assert!(page.contains("<b>24988</b> × <span class=\"what\">various rarer errors"));
}

#[test]
fn a_hundred_thousand_students_are_all_counted_but_not_all_listed() {
    let mut run = run_of(1);
    for i in 0..100_000 {
        add(&mut run, wrong(i, 0, i % 2), format!("answer {i}"));
    }
    let page = page(run);
    assert!(page.len() < MIB);
    assert!(page.contains("the first 2000 of 100000 students"));
    assert_eq!(page.matches("<b>50000</b> × <span class=\"what\">gave wrong results").count(), 2);
}

#[test]
fn only_the_best_of_many_models_are_listed() {
    let mut run = run_of(1);
    for i in 0..500 {
        let verdict = if i == 499 { Verdict::Pass } else { Verdict::Wrong };
        add(&mut run, sample(&format!("s{i}"), "case-0", 0, verdict), String::new());
    }
    let page = page(run);
    assert!(page.contains("the first 50 of 500 models"));
    assert!(page.find(">s499<").unwrap() < page.find(">s0<").unwrap());
}

#[test]
fn code_that_swells_when_escaped_is_left_out_in_the_end() {
    let mut run = run_of(1);
    for i in 0..200 {
        add(&mut run, wrong(i, 0, i), format!("{i}{}", "<".repeat(19_000)));
    }
    let page = page(run);
    assert!(page.len() < 9 * MIB);
    assert!(page.contains("Some code and messages are left out"));
}

#[test]
fn cases_that_nobody_answered_do_not_crowd_out_the_others() {
    let mut run = run_of(1000);
    add(&mut run, wrong(0, 999, 0), String::new());
    let page = page(run);
    assert!(page.contains("999 cases that nobody answered") && page.contains("<h3>case-999</h3>"));
    assert_eq!(page.matches("<h3>").count(), 1);
}
