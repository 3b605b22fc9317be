//! An earlier verdict stands in place of an `error` only if it was for the same grading.

use crate::support::*;

const PARTIAL_CREDIT: &str = "[scoring]\npartial_credit = true";

fn graded_class(config: &str) -> Home {
    let home = Home::scale();
    home.write("grader.toml", config);
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, -1], "expected": -2}"#);
    home.write("submissions/ada/scale.c", c_solver("out->value = x * labs(n);"));
    home.run("grade").exits(0);
    home
}

/// Grades with no compiler, over the earlier results and through a shard. Both must give `verdicts`.
#[track_caller]
fn assert_regrade_gives(home: &Home, options: &str, verdicts: &str) {
    Ran::of(&mut home.program("cp", "-R results merged")).exits(0);
    for out in ["--out results", "--shard 1/1 --out part"] {
        let mut command = home.command(&format!("grade {options} {out}"));
        Ran::of(command.env("PATH", "/nonexistent")).exits(3);
    }
    assert_eq!(home.verdicts(), verdicts);
    let merged = home.run("merge part --out merged").exits(3);
    assert_eq!(merged.all().contains("earlier verdict"), verdicts != "ada:error");
    assert_eq!(home.read("merged/results.jsonl"), home.read("results/results.jsonl"));
}

#[test]
fn it_stands_though_the_rest_of_the_suite_changed() {
    let home = graded_class(PARTIAL_CREDIT);
    home.write("contracts/scale/contract.toml", format!("weight = 3\n{SCALE}"));
    assert_regrade_gives(&home, "", "ada:wrong");
}

#[test]
fn it_falls_with_other_fixtures() {
    let home = graded_class("");
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, 1], "expected": 2}"#);
    assert_regrade_gives(&home, "", "ada:error");
}

#[test]
fn it_falls_with_another_selection_of_fixtures() {
    assert_regrade_gives(&graded_class(""), "--visible-only", "ada:error");
}

#[test]
fn it_falls_with_other_limits() {
    let home = graded_class("");
    home.write("grader.toml", "[limits]\ncpu_ms = 2000");
    assert_regrade_gives(&home, "", "ada:error");
}

#[test]
fn it_falls_with_other_scoring() {
    let home = graded_class("");
    home.write("grader.toml", PARTIAL_CREDIT);
    assert_regrade_gives(&home, "", "ada:error");

    let home = graded_class(PARTIAL_CREDIT);
    home.write("reference/scale/broken.c", c_solver("out->value = x;"));
    assert_regrade_gives(&home, "", "ada:error");
}

#[test]
fn it_falls_if_the_results_were_edited() {
    let home = graded_class("");
    let edited = home.read("results/results.jsonl").replace(r#""wrong""#, r#""pass""#);
    home.write("results/results.jsonl", edited);
    assert_regrade_gives(&home, "", "ada:error");
}

#[test]
fn without_an_inventory_it_stands_only_for_the_same_suite() {
    for (config, verdicts) in [("", "ada:wrong"), (PARTIAL_CREDIT, "ada:error")] {
        let home = graded_class("");
        home.remove("results/.mutagrade-inventory.json");
        home.write("grader.toml", config);
        assert_regrade_gives(&home, "", verdicts);
    }
}
