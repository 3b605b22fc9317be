//! Made-up records, plans and runs, for unit tests.

use std::collections::BTreeMap;

use serde_json::json;

use super::adjustments::{Adjustments, Decision, Subject};
use super::plan::{CaseInfo, Plan};
use super::record::Record;
use super::run::RunResults;
use super::tally::Tally;
use crate::code::Language;
use crate::verdict::Verdict;

/// A plan for these cases. Each has the weight 1 and is a group of its own.
pub fn plan(case_ids: &[&str]) -> Plan {
    let mut cases = Vec::new();
    for id in case_ids {
        cases.push(CaseInfo {
            repairs: Vec::new(),
            id: id.to_string(),
            title: None,
            group: id.to_string(),
            weight: 1.0,
            sha256: String::new(),
            starters: BTreeMap::new(),
        });
    }
    Plan {
        suite_cases: cases.len(),
        cases,
        suite_sha256: "suite".to_owned(),
        inputs_sha256: "inputs".to_owned(),
        total: 0,
        shard: None,
        ks: vec![1, 2],
        files: Vec::new(),
        unreadable: Vec::new(),
        adjustments: Adjustments::default(),
    }
}

/// A decision about every case, which decides nothing yet.
pub fn decision(subject: Subject) -> Decision {
    Decision { subject, case: None, score: None, days_late: None, comment: None }
}

/// A person's record, with the score that its verdict has without partial credit.
pub fn record(submitter: &str, case: &str, verdict: Verdict) -> Record {
    let score = match verdict {
        Verdict::Pass => Some(1.0),
        Verdict::Error => None,
        _ => Some(0.0),
    };
    let record = json!({
        "format": 1, "submitter": submitter, "case": case, "group": case, "sample": 0,
        "sha256": "code", "verdict": verdict, "score": score, "message": "",
        "visible": {"passed": 1, "total": 4}, "hidden": {"passed": 2, "total": 6},
    });
    serde_json::from_value(record).unwrap()
}

/// The record of one of a model's replies.
pub fn sample(model: &str, case: &str, number: usize, verdict: Verdict) -> Record {
    let reply = serde_json::from_value(json!({"line": number, "cut_off": false})).unwrap();
    Record { sample: number, reply: Some(reply), ..record(model, case, verdict) }
}

/// The records of `count` replies of a model to one case, of which the first `passed` pass.
pub fn samples(model: &str, case: &str, passed: usize, count: usize) -> Vec<Record> {
    let mut records = Vec::new();
    for number in 0..count {
        let verdict = if number < passed { Verdict::Pass } else { Verdict::Wrong };
        records.push(sample(model, case, number, verdict));
    }
    records
}

/// The same reply, to a prompt that asked for this language.
pub fn asked_in(language: Language, mut record: Record) -> Record {
    record.reply.as_mut().unwrap().asked_language = Some(language);
    record
}

pub fn tally(plan: &Plan, records: &[Record]) -> Tally {
    let mut tally = Tally::new(plan.cases.len());
    for record in records {
        tally.add(record, plan.column_of(&record.case).unwrap());
    }
    tally
}

/// A finished run of these records, with no details.
pub fn run(plan: Plan, records: &[Record]) -> RunResults {
    let mut run = RunResults::new(plan, tempfile::tempfile().unwrap());
    for record in records {
        run.add(record, None).unwrap();
    }
    run.finish().unwrap();
    run
}

/// The records as `results.jsonl` holds them.
pub fn json_lines(records: &[Record]) -> String {
    records.iter().map(|record| serde_json::to_string(record).unwrap() + "\n").collect()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
}
