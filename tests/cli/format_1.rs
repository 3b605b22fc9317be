//! What users stored with the first release grades, hashes, merges and compares as it did then.

use serde_json::Value;

use crate::chat_server::{Server, good};
use crate::support::*;

const GRADE: &str = "grade submissions model.jsonl";
/// The fields that tell of the machine and of the release.
const OF_THE_MACHINE: [&str; 3] = ["toolchain", "protections", "grader"];

/// A home in the stored suite, with the stored results beside it.
fn stored() -> Home {
    let home = Home::empty();
    let mut copy = home.program("cp", "-r");
    Ran::of(copy.arg(format!("{REPOSITORY}/tests/data/format-1/.")).arg(home.top())).exits(0);
    home
}

/// Asserts that `new` has all that `old` has. It may have more fields.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let kept = new.get(key).unwrap_or_else(|| panic!("`{key}` is gone"));
                if !OF_THE_MACHINE.contains(&key.as_str()) {
                    assert_keeps(value, kept);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(old, new));
        }
        _ => assert_eq!(old, new),
    }
}

#[track_caller]
fn assert_results_are_as_in(home: &Home, stored: &str) {
    let old_records = home.lines(&format!("../{stored}/results.jsonl"));
    assert_keeps(&old_records.into(), &home.records().into());
    let old_summary = home.json(&format!("../{stored}/summary.json"));
    assert_keeps(&old_summary, &home.json("results/summary.json"));
}

#[test]
fn the_suite_grades_and_hashes_as_before() {
    let home = stored();
    home.run(GRADE).exits(0);
    assert_results_are_as_in(&home, "whole");
    assert_eq!(home.read("results/grades.csv"), home.read("../whole/grades.csv"));
    home.run("compare ../whole results").exits(0).says("paired difference +0.000");
    home.run(&format!("{GRADE} --visible-only")).exits(0);
    assert_results_are_as_in(&home, "visible");
}

#[test]
fn stored_shards_merge_with_each_other_and_with_new_ones() {
    let home = stored();
    home.run("merge ../shard-1 ../shard-2").exits(0);
    assert_results_are_as_in(&home, "whole");
    home.remove("results");
    home.run(&format!("{GRADE} --shard 2/2 --out new")).exits(0);
    home.run("merge ../shard-1 new").exits(0);
    assert_results_are_as_in(&home, "whole");
}

#[test]
fn stored_results_compare_as_before() {
    let home = stored();
    let comparison = home.run("compare ../visible ../whole --json").exits(0).json();
    assert_keeps(&home.json("../compare.json"), &comparison);
    home.run("compare ../whole --models model,model --k 2").exits(0).says("pass@2 of model 0.667");
}

#[test]
fn stored_samples_resume_with_the_prompts_that_they_had() {
    let (home, server) = (stored(), Server::new(|_| good()));
    home.write("reference/mean/broken.c", "// To be written.\n");
    home.write("reference/mean/broken.rs", "// To be written.\n");
    let options = "--case mean --language rust,c,cpp,python --out ../sampled.jsonl --jobs 1 -n 2";
    server.run(&home, options).exits(0).says("Added 4 samples").says("for the C ABI");
    let lines = home.lines("../sampled.jsonl");
    for (old, new) in lines[..4].iter().zip(&lines[4..]) {
        assert_eq!(old["settings"], new["settings"]);
    }
}
