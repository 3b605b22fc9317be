//! Comparisons of made-up runs.

use std::fs;

use serde_json::json;

use super::{Comparison, ModelChoice, ModelPair};
use crate::code::Language;
use crate::error::Error;
use crate::judge::Count;
use crate::limits::Limits;
use crate::results::record::Record;
use crate::results::testing::{asked_in, assert_close, json_lines, record, sample, samples};
use crate::verdict::Verdict::{self, Pass, Wrong};

fn compare(old: &[Record], new: &[Record]) -> Result<Comparison, Error> {
    compare_chosen(old, new, &ModelChoice { pair: None, k: 1 })
}

fn choice(old: &str, new: &str, k: usize) -> ModelChoice {
    ModelChoice { pair: Some(ModelPair { old: old.to_owned(), new: new.to_owned() }), k }
}

fn compare_chosen(
    old: &[Record],
    new: &[Record],
    choice: &ModelChoice,
) -> Result<Comparison, Error> {
    let home = tempfile::tempdir().unwrap();
    let old_path = home.path().join("old.jsonl");
    let new_path = home.path().join("new.jsonl");
    fs::write(&old_path, json_lines(old)).unwrap();
    fs::write(&new_path, json_lines(new)).unwrap();
    Comparison::of_two_runs(&old_path, &new_path, choice)
}

fn reasons(old: &[Record], new: &[Record]) -> Vec<String> {
    compare(old, new).unwrap().changes.into_iter().map(|change| change.why).collect()
}

fn pairs(old: &[Record], new: &[Record]) -> Vec<String> {
    let differences = compare(old, new).unwrap().differences;
    differences.iter().map(|pair| format!("{} {}", pair.old, pair.new)).collect()
}

#[test]
fn a_changed_grade_is_put_down_to_what_else_changed() {
    let old = [record("ada", "a", Wrong)];
    let pass = record("ada", "a", Pass);
    let new_toolchain = Record { toolchain: Some("gcc 15".into()), ..pass.clone() };
    for (new, why) in [
        (Record { sha256: Some("new".into()), ..new_toolchain.clone() }, "the code changed"),
        (Record { case_sha256: "new".into(), ..pass.clone() }, "the fixtures changed"),
        (Record { hidden: Count::default(), ..pass.clone() }, "the fixtures changed"),
        (Record { limits: Some(Limits::default()), ..pass.clone() }, "the limits changed"),
        (Record { protections: vec!["seccomp".into()], ..pass.clone() }, "the toolchain changed"),
        (
            Record { grader: "9".into(), ..new_toolchain },
            "the toolchain changed, the grader changed",
        ),
        (Record { score: Some(0.5), ..old[0].clone() }, "the scoring changed"),
        (pass, "nothing else changed, so the code does not always do the same"),
    ] {
        assert_eq!(reasons(&old, &[new]), [why]);
    }
}

#[test]
fn the_graders_error_in_either_run_is_the_whole_cause() {
    let error = [Record { grader: "9".into(), ..record("ada", "a", Verdict::Error) }];
    let pass = [record("ada", "a", Pass)];
    assert_eq!(reasons(&error, &pass), ["the grader failed in one of the runs"]);
    assert_eq!(reasons(&pass, &error), ["the grader failed in one of the runs"]);
}

#[test]
fn people_in_only_one_run_are_listed_and_equal_grades_are_not() {
    let cy = Record { name: Some("Cy".into()), ..record("cy", "a", Wrong) };
    let old = [cy, record("bob", "a", Pass)];
    let bob = Record { sha256: Some("new".into()), ..record("bob", "a", Pass) };
    let new = [bob, record("ada", "a", Pass)];
    let wanted = json!({"format": 1, "differences": [], "changes": [
        {"submitter": "ada", "name": null, "case": "a", "sample": 0, "old": null,
         "new": {"verdict": "pass", "score": 1.0}, "why": "only in the new run"},
        {"submitter": "cy", "name": "Cy", "case": "a", "sample": 0, "new": null,
         "old": {"verdict": "wrong", "score": 0.0}, "why": "only in the old run"},
    ]});
    assert_eq!(json!(compare(&old, &new).unwrap()), wanted);
}

#[test]
fn a_reply_is_listed_only_if_both_runs_graded_its_code() {
    let old = samples("m", "a", 0, 3);
    let new = [
        Record { grader: "9".into(), ..sample("m", "a", 0, Pass) },
        Record { sha256: Some("new".into()), ..sample("m", "a", 1, Pass) },
        sample("m", "a", 7, Pass),
    ];
    assert_eq!(reasons(&old, &new), ["the grader changed"]);
}

#[test]
fn models_differ_over_the_units_that_both_have() {
    let old = [samples("m", "a", 1, 4), samples("m", "b", 1, 2), samples("m", "old", 1, 1)];
    let mut new = [samples("m", "a", 2, 2), samples("m", "b", 1, 4)].concat();
    new.push(sample("m", "b", 4, Verdict::Error));
    new.push(asked_in(Language::C, sample("m", "b", 5, Pass)));
    let wanted = json!([{
        "old": "m", "new": "m", "units": 2, "groups": 2, "old_pass_at_1": 0.375,
        "new_pass_at_1": 0.625, "difference": 0.25, "interval_95": [-1.0, 1.0],
        "same_fixtures": true, "k": 1, "old_pass_at_k": 0.375, "new_pass_at_k": 0.625,
        "unpaired_units": 2,
        "differing_units": [
            {"case": "a", "language": null, "difference": 0.75,
             "old": {"samples": 4, "passed": 1, "pass_at_k": 0.25},
             "new": {"samples": 2, "passed": 2, "pass_at_k": 1.0}},
            {"case": "b", "language": null, "difference": -0.25,
             "old": {"samples": 2, "passed": 1, "pass_at_k": 0.5},
             "new": {"samples": 4, "passed": 1, "pass_at_k": 0.25}},
        ],
    }]);
    assert_eq!(json!(compare(&old.concat(), &new).unwrap().differences), wanted);
}

#[test]
fn two_named_models_differ_by_pass_at_k() {
    let run = [
        [samples("m", "a", 1, 2), samples("m", "b", 0, 4), samples("m", "c", 1, 4)].concat(),
        [samples("n", "a", 2, 2), samples("n", "b", 1, 4), samples("n", "c", 3, 4)].concat(),
    ]
    .concat();
    let found = compare_chosen(&run, &run, &choice("n", "m", 2)).unwrap().differences.remove(0);
    assert_eq!([found.old, found.new], ["n", "m"]);
    assert_close(found.old_pass_at_1, 2.0 / 3.0);
    assert_close(found.old_pass_at_k, 2.5 / 3.0);
    assert_close(found.new_pass_at_k, 0.5);
    assert_close(found.difference, -1.0 / 3.0);
    let cases: Vec<_> = found.differing_units.iter().map(|unit| &unit.case).collect();
    assert_eq!(cases, ["b", "c"]);
}

#[test]
fn an_unknown_model_or_too_few_samples_are_refused() {
    let run = [samples("m", "a", 1, 3), samples("m", "b", 1, 9), samples("n", "a", 1, 4)];
    let run = [run.concat(), samples("n", "b", 1, 2)].concat();
    let why = compare_chosen(&run, &run, &choice("m", "o", 1)).err().unwrap().to_string();
    assert!(why.starts_with("--models names `o`") && why.ends_with("only of `m`, `n`"), "{why}");
    assert_eq!(
        compare_chosen(&run, &run, &choice("m", "n", 4)).err().unwrap().to_string(),
        "pass@4 is undefined, since `n` has 2 graded samples for b. Use --k 2, or sample more"
    );
}

#[test]
fn other_fixtures_are_flagged_and_one_group_gives_no_interval() {
    let old = [sample("m", "a", 0, Pass), sample("m", "b", 0, Pass)];
    let new = [
        Record { case_sha256: "new".into(), ..sample("m", "a", 0, Pass) },
        Record { group: "a".into(), ..sample("m", "b", 0, Wrong) },
    ];
    let difference = compare(&old, &new).unwrap().differences.remove(0);
    assert!(!difference.same_fixtures);
    assert_eq!([difference.units, difference.groups], [2, 1]);
    assert_eq!(difference.interval_95, None);
}

#[test]
fn models_pair_by_name_or_else_each_with_each() {
    let [m, n, o, p] = ["m", "n", "o", "p"].map(|model| sample(model, "a", 0, Pass));
    assert_eq!(pairs(&[m.clone(), n.clone()], &[n.clone(), o.clone()]), ["n n"]);
    assert_eq!(pairs(&[m, n], &[o, p]), ["m o", "m p", "n o", "n p"]);
}

#[test]
fn models_with_no_unit_in_common_cannot_be_compared() {
    let model = [sample("m", "a", 0, Pass)];
    let why = compare(&model, &[sample("m", "b", 0, Pass)]).err().unwrap().to_string();
    assert_eq!(
        why,
        "the models have no case in one language in common; sample both from the same prompts"
    );
    let person = [record("ada", "a", Pass)];
    assert!(pairs(&model, &person).is_empty() && pairs(&person, &model).is_empty());
}
