use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

const CONTRACT: &str = r#"
title = "Capped sum"
aliases = ["lab-1"]
statement = "The sum of the first n odd numbers, but at most cap."
prelude = ["../given.py"]
args = [{ name = "n", type = "i64", range = [0, 20] }, { name = "cap", type = "i64", range = [0, 300] }]
returns = "i64"

[hints]
broken = "Look at the old bug."

[provenance]
source = "A textbook"
"#;
const GIVEN: &str = "def odd(i):\n    return 2 * i + 1\n";
const PYTHON: &str = "\
def solve(n, cap):
    \"\"\"Adds while i < n.\"\"\"
    total = 0
    i = 0
    while i < n:  # Not <=.
        total += odd(i)
        i += 1
    return min(total, cap)
";
const RUST: &str = "\
pub fn solve(n: i64, cap: i64) -> i64 {
    // Starts from 0.
    let mut total = 0;
    for i in 0..n {
        total += 2 * i + 1;
    }
    total.min(cap)
}
";
const C: &str = "\
long solve(long n, long cap) {
    long total = 0; /* Starts from 0. */
    for (long i = 0; i < n; i++) {
        total += 2 * i + 1;
    }
    return total < cap ? total : cap;
}
";

fn fixtures(inputs: &[[i64; 2]]) -> String {
    jsonl(inputs.iter().map(|&[n, cap]| json!({"args": [n, cap], "expected": cap.min(n * n)})))
}

/// A suite with the one case `sum`, whose only reference is in Python.
fn home() -> Home {
    let home = Home::empty();
    home.write("grader.toml", "[limits]\ncpu_ms = 900\n");
    home.write("contracts/given.py", GIVEN);
    home.write("contracts/sum/contract.toml", CONTRACT);
    home.write(
        "contracts/sum/fixtures.jsonl",
        fixtures(&[[0, 9], [1, 9], [3, 99], [4, 99], [9, 30]]),
    );
    home.write("contracts/sum/hidden.jsonl", fixtures(&[[2, 50], [7, 0], [6, 200]]));
    home.write("reference/sum/fixed.py", PYTHON);
    home.write("reference/sum/broken.py", PYTHON.replace("i < n:", "i <= n:"));
    home.write("reference/sum/attempt.py", "def solve(n, cap):\n    return n\n");
    home
}

/// Every file of a suite, by its path in it.
fn contents(home: &Home, suite: &str) -> BTreeMap<PathBuf, String> {
    let root = home.path(suite);
    let mut contents = BTreeMap::new();
    for path in files_under(&root) {
        contents
            .insert(path.strip_prefix(&root).unwrap().into(), fs::read_to_string(&path).unwrap());
    }
    contents
}

fn broken(home: &Home, suite: &str) -> Vec<String> {
    let mut files = contents(home, suite);
    files.retain(|path, _| path.file_stem().unwrap() == "broken");
    files.into_values().collect()
}

/// What `stream` answers to these samples, in their order.
fn streamed(home: &Home, suite: &str, samples: impl IntoIterator<Item = Value>) -> Vec<Value> {
    home.write("samples.jsonl", jsonl(samples));
    let mut command = home.command(&format!("stream --suite {suite}"));
    let ran = Ran::of(command.stdin(File::open(home.path("samples.jsonl")).unwrap())).exits(0);
    let mut records = json_lines(&ran.stdout);
    records.sort_by_key(|record| record["line"].as_u64());
    records
}

/// The records of these sources as answers to the parent.
fn graded(home: &Home, sources: &[String]) -> Vec<Value> {
    streamed(home, ".", sources.iter().map(|it| json!({"task_id": "sum", "solution": it})))
}

#[test]
fn each_bug_is_new_and_fails_a_visible_fixture_in_its_own_way() {
    let home = home();
    home.write("reference/sum/fixed.rs", RUST);
    home.write("reference/sum/fixed.c", C);
    for (language, extension) in [("python", "py"), ("rust", "rs"), ("c", "c")] {
        home.run(&format!("derive {language} --count 4 --language {language}"))
            .exits(0)
            .says("Derived 4 cases from 1");
        let mut sources = broken(&home, language);
        for source in &sources {
            assert!(!["#", "//", "/*", "\"\"\""].iter().any(|it| source.contains(it)), "{source}");
        }
        sources.push(home.read("reference/sum/broken.py"));
        let records = graded(&home, &sources);
        let fingerprints: BTreeSet<&str> =
            records.iter().map(|it| text(&it["fingerprint"])).collect();
        assert_eq!(fingerprints.len(), 5);
        for (number, record) in (1..=4).zip(&records) {
            assert!(record["verdict"] == "wrong" && record["hidden_only"] == false, "{record}");
            let passed = ["visible", "hidden"].map(|it| record[it]["passed"].as_f64().unwrap());
            assert!(passed[0] > 0.0, "{record}");
            let contract =
                home.read(&format!("{language}/contracts/sum-bug-{number}/contract.toml"));
            let share = format!("share = {:?}\n", 1.0 - (passed[0] + passed[1]) / 8.0);
            assert!(contract.ends_with(&share), "{contract}{record}");
        }
        let references = files_under(&home.path(&format!("{language}/reference/sum-bug-1")));
        let names: Vec<&str> =
            references.iter().map(|it| it.file_name().unwrap().to_str().unwrap()).collect();
        assert_eq!(names, [format!("broken.{extension}"), format!("fixed.{extension}")]);
    }
}

#[test]
fn a_seed_gives_the_same_suite_and_another_gives_other_bugs() {
    let home = home();
    for (folder, seed) in [("a", 1), ("b", 1), ("c", 2)] {
        home.run(&format!("derive {folder} lab-1 --count 4 --seed {seed}")).exits(0);
    }
    assert_eq!(contents(&home, "a"), contents(&home, "b"));
    assert_ne!(BTreeSet::from_iter(broken(&home, "a")), BTreeSet::from_iter(broken(&home, "c")));
}

#[test]
fn each_of_several_mistakes_matters() {
    let home = home();
    home.run("derive new --count 8 --edits 2").exits(0).says("Derived 8 cases");
    let fixed = home.read("new/reference/sum-bug-1/fixed.py");
    let mut checked = 0;
    for source in broken(&home, "new") {
        let pairs = fixed.lines().zip(source.lines());
        let changes: Vec<(&str, &str)> = pairs.filter(|(right, wrong)| right != wrong).collect();
        if changes.len() == 2 && fixed.lines().count() == source.lines().count() {
            let mut sources = vec![source.clone()];
            sources.extend(changes.iter().map(|(right, wrong)| fixed.replace(right, wrong)));
            let records = graded(&home, &sources);
            for half in &records[1..] {
                assert!(
                    half["verdict"] != "pass" && half["fingerprint"] != records[0]["fingerprint"]
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_result_is_an_ordinary_suite_that_tells_nothing_of_its_bugs() {
    let home = home();
    home.write("contracts/sum/prompt.py", "def solve(n, cap):\n");
    home.write("contracts/sum/contract.toml", format!("prompt = 'prompt.py'{CONTRACT}"));
    home.run("derive new --count 2").exits(0);
    let contract = home.read("new/contracts/sum-bug-1/contract.toml");
    assert!(contract.contains("A textbook") && contract.contains("\n[bug]\noperator = "));
    assert!(!contract.contains("lab-1") && !contract.contains("old bug"), "{contract}");
    assert_eq!(home.read("new/grader.toml"), home.read("grader.toml"));

    let prompts = json_lines(&home.run("prompts --suite new").exits(0).stdout);
    for (prompt, source) in prompts.iter().zip(broken(&home, "new")) {
        assert!(prompt["group"] == "sum" && text(&prompt["prompt"]).contains(&source), "{prompt}");
    }
    let replies = [format!("Mended:\n```python\n{PYTHON}```"), "    return min(n * n, cap)".into()];
    let samples = replies.map(|it| json!({"task_id": "sum-bug-2", "completion": it}));
    assert!(streamed(&home, "new", samples).iter().all(|record| record["verdict"] == "pass"));
    for command in [
        "verify",
        "grade samples.jsonl",
        "check reference/sum/fixed.py --case sum-bug-1",
        "mutate sum-bug-1",
        "handout kit",
        "gradescope autograder.zip",
        "derive again sum-bug-1 --count 1",
    ] {
        home.run(&format!("{command} --suite new")).exits(0);
    }
    assert!(!home.read("kit/contracts/sum-bug-1/contract.toml").contains("operator"));
    assert!(home.read("again/contracts/sum-bug-1-bug-1/contract.toml").contains("group = \"sum\""));
}

#[test]
fn siblings_share_their_fixtures_until_one_is_hardened() {
    let home = home();
    home.run("derive new --count 3").exits(0);
    let hidden = [1, 2, 3].map(|number| format!("new/contracts/sum-bug-{number}/hidden.jsonl"));
    assert_eq!(fs::metadata(home.path(&hidden[0])).unwrap().nlink(), 3);
    assert_eq!(fs::metadata(home.path("contracts/sum/hidden.jsonl")).unwrap().nlink(), 1);
    let before = home.read(&hidden[1]);
    home.run("harden --suite new sum-bug-1").exits(0);
    assert_ne!(home.read(&hidden[0]), before);
    assert_eq!(home.read(&hidden[1]), before);
}

#[test]
fn what_cannot_be_derived_is_said() {
    let home = home();
    home.write("full/notes.txt", "mine");
    home.run("derive full").exits(2).says("full: is not empty");
    home.run("derive contracts/new").exits(2).says("is in the suite's contracts/");
    home.run("derive new --language rust").exits(2).says("left out 1 case with no fixed.rs: sum");
    home.run("derive new --edits 40").exits(2).says("sum yields only 0 of 10 bugs");
    assert!(!home.path("new").exists());

    home.write("new/.mutagrade-draft-left/contracts/half", "");
    let ran = home.run("derive new --count 500").exits(0);
    ran.says(&format!("sum yields only {} of 500 bugs", broken(&home, "new").len()));
    assert_eq!(fs::read_dir(home.path("new")).unwrap().count(), 3);
    let records = graded(&home, &broken(&home, "new"));
    assert!(records.iter().all(|record| record["verdict"] == "wrong"));

    home.write("contracts/sum/contract.toml", format!("forbid = ['min']{CONTRACT}"));
    home.run("derive other").exits(2).says("fixed.py: uses what the case forbids");
    home.write("reference/sum/fixed.py", PYTHON.replace("min", "max"));
    home.run("derive other").exits(2).says("known-good code fails");
}

#[test]
fn a_large_suites_cases_are_read_and_verified_as_their_samples_come() {
    let home = Home::empty();
    home.write("grader.toml", "");
    for number in 0..40 {
        home.write(&format!("contracts/c{number}/contract.toml"), SCALE);
        home.write(
            &format!("contracts/c{number}/fixtures.jsonl"),
            r#"{"args": [2, 3], "expected": 6}"#,
        );
        home.write(&format!("reference/c{number}/fixed.py"), RIGHT_PY);
    }
    home.write("contracts/c1/fixtures.jsonl", r#"{"args": [2, 3], "expected": 5}"#);
    home.write("reference/c1/fixed.py", WRONG_PY);
    home.write("contracts/c2/fixtures.jsonl", "not JSON");
    home.write("reference/c3/broken.py", RIGHT_PY);
    let samples = (0..5).map(|it| json!({"task_id": format!("c{it}"), "solution": RIGHT_PY}));
    let records = streamed(&home, ".", samples);
    assert_eq!(
        json!([0, 1, 4].map(|it| &records[it]["verdict"])),
        json!(["pass", "wrong", "pass"])
    );
    assert!(text(&records[2]["rejected"]).contains("c2/fixtures.jsonl:1"));
    assert!(text(&records[3]["rejected"]).contains("unsound"));
}
