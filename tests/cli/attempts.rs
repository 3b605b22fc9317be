//! One person's work in more than one of the paths that are graded.

use crate::support::*;

const LISTED: &str = "an earlier attempt at scale, in first; the one in second counts";

#[test]
fn the_attempt_in_the_last_path_counts_and_the_other_is_listed() {
    let home = Home::scale();
    home.write("first/ada_LATE_1_10_scale.py", WRONG_PY);
    home.write("first/ben_2_11_scale.py", RIGHT_PY);
    home.write("second/ada_1_12_scale.py", RIGHT_PY);
    home.run("grade first second").exits(0).says(&format!("1 scale.py: {LISTED}"));
    assert_eq!(home.verdicts(), "2:pass 1:pass");
    assert!(home.read("results/grades.csv").contains("\n1,ada,1,1,1,,yes\n"));
    for file in ["files.csv", "summary.json", "report.html"] {
        assert!(home.read(&format!("results/{file}")).contains(LISTED), "{file}");
    }

    home.run("grade first second first").exits(0);
    assert_eq!(home.verdicts(), "1:wrong 2:pass");
    assert_eq!(home.record("1", "scale")["late"], true);
}

#[test]
fn a_later_path_replaces_only_the_cases_that_it_has() {
    let home = Home::scale();
    ["other", "unanswered"].iter().for_each(|case| home.add_scale(case));
    home.write("first/ada_LATE_1_10_scale.py", WRONG_PY);
    home.write("first/ada_1_11_other.py", RIGHT_PY);
    home.write("second/ada_1_12_scale.py", RIGHT_PY);
    home.run("grade first second").exits(0).says("Needs a person (1)");
    assert!(home.read("results/grades.csv").contains("\n1,ada,1,1,0,2,3,,yes\n"));
    assert_eq!(home.records().len(), 3);
    assert!(home.read("results/files.csv").contains("1,other.py,graded,for other"));
}

#[test]
fn nobody_is_asked_to_look_at_what_a_later_path_has_settled() {
    let home = Home::scale();
    home.write("first/ada/scale.py", RIGHT_PY);
    home.write("first/ben/report.pdf", "");
    home.write("second/ada/scale.py", RIGHT_PY);
    home.write("second/ben/scale.py", RIGHT_PY);
    home.run("grade first second").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass");
    assert!(list(&home.json("results/summary.json")["needs_a_person"]).is_empty());
    assert!(home.read("results/files.csv").contains(LISTED));
}

#[test]
fn a_later_report_or_starter_replaces_no_work_and_needs_nobody() {
    let home = Home::scale();
    home.write("first/ada/scale.py", RIGHT_PY);
    home.write("first/ben/scale.py", RIGHT_PY);
    home.write("second/ada/report.pdf", "");
    home.write("second/ben/scale.c", wrong());
    home.run("grade first second").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass");
    assert!(list(&home.json("results/summary.json")["needs_a_person"]).is_empty());
    assert!(home.read("results/files.csv").contains("no work on scale, so the attempt in first"));
}

#[test]
fn shards_merge_and_a_models_repeats_stay_samples() {
    let home = Home::scale();
    home.write("first/ada/scale.py", WRONG_PY);
    home.write("second/ada/scale.py", RIGHT_PY);
    for (file, code) in [("a.jsonl", WRONG_PY), ("b.jsonl", RIGHT_PY)] {
        let sample = serde_json::json!({"task_id": "scale", "model": "m", "solution": code});
        home.write(file, jsonl([sample]));
    }
    let grade = "grade first a.jsonl second b.jsonl";
    home.run(grade).exits(0);
    assert_eq!(home.verdicts(), "ada:pass m:wrong m:pass");
    home.run(&format!("{grade} --shard 1/2 --out one")).exits(0);
    home.run(&format!("{grade} --shard 2/2 --out two")).exits(0);
    home.run("merge one two --out merged").exits(0).says(LISTED);
    for file in ["results.jsonl", "summary.json", "files.csv"] {
        assert_eq!(home.read(&format!("merged/{file}")), home.read(&format!("results/{file}")));
    }
}
