//! `--explain`: a smallest failing input, and one edit.

use serde_json::{Value, json};

use crate::support::*;

const LARGEST: &str = "def solve(xs):\n    return max(xs)\n";
/// It is wrong only where every item is negative, which no visible fixture has.
const STARTS_AT_ZERO: &str = "def solve(xs):\n    best = 0\n    for x in xs:\n        best = max(best, x)\n    return best\n";
const SKIPS_THE_LAST: &str = "def solve(xs):\n    best = xs[0]\n    for i in range(len(xs) - 1):\n        best = max(best, xs[i])\n    return best\n";

/// A suite whose one case asks for the largest item of a list. `more` goes in its contract.
fn largest(more: &str) -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    let args =
        "args = [{ name = 'xs', type = 'list<i64>', range = [-900, 900], length = [1, 60] }]";
    home.write(
        "contracts/it/contract.toml",
        format!("statement = ''\n{args}\nreturns = 'i64'\n{more}"),
    );
    let visible = [json!([5, 88, 41]), json!([77, 12, 19])];
    let hidden = [Value::from_iter(-860..-810), Value::from_iter(300..345)];
    for (file, lists) in [("fixtures", visible), ("hidden", hidden)] {
        let lines = lists.map(|xs| {
            let expected = list(&xs).iter().filter_map(Value::as_i64).max();
            json!({"args": [xs], "expected": expected})
        });
        home.write(&format!("contracts/it/{file}.jsonl"), jsonl(lines));
    }
    home.write("reference/it/fixed.py", LARGEST);
    home
}

fn explained(home: &Home, file: &str, source: &str) -> Value {
    home.write(file, source);
    home.run(&format!("check {file} --explain --json")).exits(1).json()
}

/// The source with a record's repair made in it.
fn repaired(source: &str, record: &Value) -> String {
    let repair = &record["repair"];
    let mut lines: Vec<&str> = source.lines().collect();
    let line = &mut lines[repair["line"].as_u64().expect("there is a repair") as usize - 1];
    assert_eq!(*line, text(&repair["before"]));
    *line = text(&repair["after"]);
    lines.join("\n")
}

#[test]
fn a_hidden_failure_shrinks_to_the_smallest_input_that_the_contract_allows() {
    let record = explained(&largest(""), "a.py", STARTS_AT_ZERO);
    assert_eq!(record["counterexample"], json!({"args": [[-1]], "actual": 0, "expected": -1}));

    let home = largest("requires = ['len(xs) >= 3', 'all(abs(x) > 9 for x in xs)']");
    let record = explained(&home, "a.py", STARTS_AT_ZERO);
    assert_eq!(record["counterexample"]["args"], json!([[-10, -10, -10]]));
}

#[test]
fn equal_numbers_shrink_together() {
    let home = largest("");
    home.write("contracts/it/hidden.jsonl", r#"{"args": [[712, 712, 712]], "expected": 712}"#);
    let source = "def solve(xs):\n    return max(xs) + (xs.count(xs[0]) > 2)\n";
    assert_eq!(explained(&home, "a.py", source)["counterexample"]["args"], json!([[0, 0, 0]]));
}

#[test]
fn a_fixture_that_breaks_the_contract_is_no_counterexample() {
    let record = explained(&largest("requires = ['min(xs) >= 0']"), "a.py", STARTS_AT_ZERO);
    assert!(record["counterexample"].is_null());
    assert!(text(&record["needs_a_person"][0]).contains("`min(xs) >= 0`"), "{record}");
}

#[test]
fn an_edit_that_is_right_is_preferred_to_one_that_only_passes_the_fixtures() {
    let home = largest("");
    home.write("contracts/it/hidden.jsonl", r#"{"args": [[-1, -1]], "expected": -1}"#);
    let source = "def solve(xs):\n    first = xs[0]\n    return max(xs + [0])\n";
    let record = explained(&home, "a.py", source);
    home.write("contracts/it/hidden.jsonl", r#"{"args": [[-70]], "expected": -70}"#);
    home.write("a.py", repaired(source, &record));
    home.run("check a.py").exits(0);
}

#[test]
fn a_generators_input_is_shown_unchanged() {
    let home = largest("inputs = 'inputs.py'");
    let draw = "def draw(rng):\n    return ([rng.randrange(-9, 9) * 100 - 7] * 4,)\n";
    home.write("contracts/it/inputs.py", draw);
    let record = explained(&home, "a.py", STARTS_AT_ZERO);
    assert_eq!(record["counterexample"]["args"], json!([[-7, -7, -7, -7]]));

    home.write("contracts/it/hidden.jsonl", r#"{"args": [[-7, -7, -7, -7]], "expected": -7}"#);
    let record = explained(&home, "a.py", STARTS_AT_ZERO);
    assert_eq!(record["counterexample"]["args"], json!([[-107, -107, -107, -107]]));
}

#[test]
fn the_edit_that_is_offered_passes_in_every_language() {
    let home = largest("");
    let native = "    long best = xs[0];\n    for (int i = 0; i < n - 1; i++)\n        if (xs[i] > best) best = xs[i];\n    return best;\n}\n";
    for (file, source) in [
        ("a.py", SKIPS_THE_LAST.to_owned()),
        ("a.rs", "fn solve(xs: &[i64]) -> i64 {\n    *xs.iter().min().unwrap()\n}\n".to_owned()),
        ("a.c", format!("long solve(const long *xs, int n) {{\n{native}")),
    ] {
        let record = explained(&home, file, &source);
        assert_eq!(list(&record["counterexample"]["args"][0]).len(), 2, "{record}");
        home.write(file, repaired(&source, &record));
        home.run(&format!("check {file}")).exits(0);
    }
}

#[test]
fn no_edit_is_offered_that_the_contract_forbids() {
    let source = "def solve(xs):\n    return min(xs)\n";
    assert!(explained(&largest(""), "a.py", source)["repair"].is_object());
    assert!(explained(&largest("forbid = ['max']"), "a.py", source)["repair"].is_null());
}

#[test]
fn the_student_gets_the_input_and_the_line_and_only_the_instructor_the_edit() {
    let home = largest("");
    home.write("submissions/ada/it.py", SKIPS_THE_LAST);
    home.write("submissions/ben/it.py", LARGEST);
    home.run("grade").exits(0);
    let mut plain = home.record("ada", "it");
    assert!(!home.read("results/feedback/ada.txt").contains("xs="));

    home.run("grade --explain").exits(0);
    let mut record = home.record("ada", "it");
    let after = text(&record["repair"]["after"]).trim().to_owned();
    let feedback = home.read("results/feedback/ada.txt");
    assert!(
        feedback.contains("that fails: xs=[0, 1]\n")
            && feedback.contains(&format!("line {} of it.py", record["repair"]["line"])),
        "{feedback}"
    );
    assert!(!feedback.contains(&after));
    assert!(home.read("results/to-adjust.csv").contains(&after));
    assert!(home.read("results/report.html").contains(&after));
    assert!(home.record("ben", "it")["counterexample"].is_null());
    for field in ["notes", "counterexample", "repair"] {
        plain[field].take();
        record[field].take();
    }
    assert_eq!(plain, record);

    let again = home.run("grade --explain -v").exits(0).all();
    assert!(!again.contains("searching for an explanation"), "it was cached");
    home.write("reference/it/fixed.py", format!("# Changed\n{LARGEST}"));
    home.run("grade --explain -v").exits(0).says("searching for an explanation");
}

#[test]
fn a_case_with_no_reference_says_why_there_is_no_input_and_still_gets_an_edit() {
    let home = largest("");
    home.remove("reference");
    let record = explained(&home, "a.py", SKIPS_THE_LAST);
    assert!(record["counterexample"].is_null() && record["repair"].is_object());
    home.run("check a.py --explain").says("since the case has no reference");
}

#[test]
fn code_that_remembers_its_calls_gives_no_hidden_fixture_away() {
    let source = "seen = []\ndef solve(xs):\n    seen.extend(xs)\n    return max(seen)\n";
    let record = explained(&largest(""), "a.py", source);
    assert!(record["counterexample"].is_null());
    assert!(record["notes"].to_string().contains("from one call to the next"), "{record}");
}

#[test]
fn a_crash_and_a_timeout_have_a_counterexample_with_no_result() {
    let home = largest("[limits]\ncpu_ms = 100");
    for failure in ["raise KeyError", "while True: pass"] {
        let source =
            format!("def solve(xs):\n    if min(xs) < 0:\n        {failure}\n    return max(xs)\n");
        let found = &explained(&home, "a.py", &source)["counterexample"];
        assert_eq!(*found, json!({"args": [[-1]], "actual": null, "expected": -1}));
    }
}
