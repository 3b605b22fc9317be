//! Runs too large to grade in a test, made up record by record.

use serde_json::json;

use crate::results::{CaseInfo, Detail, Plan, Record, RunResults};

const MIB: usize = 1 << 20;

fn page(cases: usize, records: impl Iterator<Item = (Record, String)>) -> String {
    let case = |i: usize| CaseInfo {
        id: format!("case-{i}"),
        title: None,
        group: format!("group-{i}"),
        weight: 1.0,
        sha256: String::new(),
        starters: Default::default(),
    };
    let plan = Plan {
        unreadable: Vec::new(),
        cases: (0..cases).map(case).collect(),
        suite_cases: cases,
        suite_sha256: String::new(),
        inputs_sha256: String::new(),
        total: 0,
        shard: None,
        ks: vec![1, 10],
        files: Vec::new(),
    };
    let mut run = RunResults::new(plan, tempfile::tempfile().unwrap());
    for (record, code) in records {
        run.add(&record, Some(Detail { code, failures: Vec::new() })).unwrap();
    }
    run.finish().unwrap();
    let mut page = Vec::new();
    super::write(&run, &mut page).unwrap();
    String::from_utf8(page).unwrap()
}

/// A wrong answer with the `way`th fingerprint.
fn wrong(submitter: usize, case: usize, way: usize) -> Record {
    let count = json!({"passed": 1, "total": 4});
    let record = json!({
        "format": 1, "submitter": format!("s{submitter}"), "case": format!("case-{case}"), "sample": 0,
        "verdict": "wrong", "score": 0.0, "visible": count, "hidden": count,
        "message": format!("got {way}"), "fingerprint": way.to_string(),
    });
    serde_json::from_value(record).unwrap()
}

fn reply(mut record: Record, sample: usize) -> Record {
    record.reply = serde_json::from_value(json!({"line": sample, "cut_off": false})).unwrap();
    Record { sample, ..record }
}

#[test]
fn a_class_of_400_with_12_cases_fits_whole() {
    let starter: String =
        (0..50).map(|line| format!("    x = x + step({line}, v, dt);\n")).collect();
    let answer = |i| (wrong(i / 12, i % 12, i), format!("{starter}// attempt number {i}\n"));
    let page = page(12, (0..4800).map(answer));
    assert!(page.len() < 2 * MIB);
    assert!(page.contains("attempt number 4799") && !page.contains("class=\"notice\">This shows"));
    assert_eq!(page.matches("step(7, v, dt)").count(), 1);
}

#[test]
fn a_hundred_thousand_samples_make_a_small_page() {
    let sample = |i| (reply(wrong(i % 3, i % 4, i), i / 12), format!("sample {i}"));
    let page = page(4, (0..100_000).map(sample));
    assert!(page.len() < MIB / 4);
    assert!(page.contains("25000 made various rarer errors"));
}

#[test]
fn a_hundred_thousand_students_are_all_counted_but_not_all_listed() {
    let page = page(1, (0..100_000).map(|i| (wrong(i, 0, i % 2), format!("answer {i}"))));
    assert!(page.len() < MIB);
    assert!(page.contains("the first 2000 of 100000 students"));
    assert_eq!(page.matches("50000 share this other error").count(), 2);
}

#[test]
fn only_the_best_of_many_models_are_listed() {
    let mut records: Vec<Record> = (0..500).map(|i| reply(wrong(i, 0, 0), 0)).collect();
    records[499].verdict = crate::verdict::Verdict::Pass;
    let page = page(1, records.into_iter().map(|record| (record, String::new())));
    assert!(page.contains("the first 50 of 500 models"));
    assert!(page.find(">s499<").unwrap() < page.find(">s0<").unwrap());
}

#[test]
fn code_that_swells_when_escaped_is_left_out_in_the_end() {
    let page = page(1, (0..200).map(|i| (wrong(i, 0, i), format!("{i}{}", "<".repeat(19_000)))));
    assert!(page.len() < 9 * MIB);
    assert!(page.contains("Some code and messages are left out"));
}

#[test]
fn cases_that_nobody_answered_do_not_crowd_out_the_others() {
    let page = page(1000, [(wrong(0, 999, 0), String::new())].into_iter());
    assert!(page.contains("999 cases that nobody answered") && page.contains("<h3>case-999</h3>"));
    assert_eq!(page.matches("<h3>").count(), 1);
}

#[test]
fn a_policy_names_a_source_by_its_hash_in_base_64() {
    assert_eq!(super::policy_hash(""), "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='");
}
