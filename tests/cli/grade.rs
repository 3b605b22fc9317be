use serde_json::json;

use crate::support::*;

#[test]
fn a_class_gets_a_record_for_each_submitter_and_case() {
    let home = Home::scale();
    home.add_scale("second-case");
    home.write("submissions/ada/scale.c", right());
    home.write("submissions/ada/Second_Case.C", wrong());
    home.write("submissions/ben/scale.c", right());
    home.write("submissions/ben/solve.h", "#error a submitted header is ignored");
    home.write("submissions/ben/notes.pdf", "");
    home.run("grade --k 1,2").exits(0).says("2 submitters: 2 pass, 1 wrong, 1 missing");
    assert_eq!(home.verdicts(), "ada:pass ada:wrong ben:pass ben:missing");
    assert!(text(&home.record("ben", "second-case")["message"]).contains("notes.pdf"));
    let summary = home.json("results/summary.json");
    assert_eq!(summary["submitters"][0]["pass_at_k"], json!({"1": 0.5, "2": null}));
    assert_eq!(summary["submitters"][1]["pass_at_k"]["1"], 1.0);
}

#[test]
fn it_works_from_below_the_suite_and_from_outside_it() {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right());
    Ran::of(home.command("grade").current_dir(home.path("contracts/scale"))).exits(0);
    assert_eq!(home.verdicts(), "ada:pass");
    Ran::of(home.command("grade --suite suite --out elsewhere").current_dir(home.top())).exits(0);
    assert_eq!(home.lines("../elsewhere/results.jsonl").len(), 1);
    Ran::of(home.command("grade").current_dir(home.top())).exits(2).says("mutagrade init");
}

#[test]
fn an_unreadable_input_is_reported_after_the_rest_are_graded() {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right());
    home.run("grade absent submissions").exits(2).says("absent: cannot read it");
    assert_eq!(home.verdicts(), "ada:pass");
}

#[test]
fn only_the_cases_that_are_needed_must_be_sound() {
    let home = Home::scale();
    home.add_scale("unsound");
    home.write("reference/unsound/broken.c", right());
    home.write("submissions/ada/scale.c", right());
    home.run("grade").exits(0);
    home.write("submissions/ada/unsound.c", right());
    home.run("grade --out other")
        .exits(2)
        .says("reference/unsound/broken.c: known-bad code passes");
    assert!(!home.path("other").exists());
}

#[test]
fn the_table_stays_readable_with_400_rows_and_100_cases() {
    let home = Home::scale();
    (1..100).for_each(|i| home.add_scale(&format!("a-rather-long-case-name-{i}")));
    (0..400).for_each(|i| home.write(&format!("submissions/student-{i}/notes.txt"), ""));
    home.write("submissions/student-0/scale.c", right());
    (1..100).for_each(|i| {
        home.write(&format!("submissions/student-1/a-rather-long-case-name-{i}.c"), right())
    });
    let table = Ran::of(home.command("grade").env("COLUMNS", "100")).exits(0).stdout;
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
    assert!(table.contains("student-399") && table.contains("100 scale (1/400)"));
    assert_eq!(table.matches("submitter  ").count(), 2 * 10);
}

/// Grades on one processor, and counts the fork servers by the different results that they give.
fn servers_on_one_cpu(home: &Home, options: &str) -> usize {
    let cpu = rustix::thread::sched_getcpu();
    let line = format!("-c {cpu} {BINARY} grade --no-cache {options}");
    Ran::of(&mut home.program("taskset", &line)).exits(0);
    let results = home.records().into_iter().map(|record| record["fingerprint"].to_string());
    results.collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn the_default_number_of_jobs_follows_cpu_affinity() {
    let home = Home::scale();
    // Each job has a fork server of its own, which is its worker's parent.
    let solver =
        "import os, time\ndef solve(x, n):\n    time.sleep(0.05)\n    return os.getppid()\n";
    (0..6)
        .for_each(|i| home.write(&format!("submissions/s{i}/scale.py"), format!("{solver}# {i}")));
    assert_eq!((servers_on_one_cpu(&home, ""), servers_on_one_cpu(&home, "--jobs 2")), (1, 2));
}

#[test]
fn a_case_that_nobody_answered_counts_in_the_points_and_not_among_the_verdicts() {
    let home = Home::scale();
    home.add_scale("other");
    home.write("submissions/ada/scale.py", RIGHT_PY);
    home.run("grade")
        .exits(0)
        .says("1 of 2\n")
        .says("1 submitter: 1 pass\n")
        .says("Nobody answered 1 of the 2 cases")
        .says("--case scale\n");
    home.run("grade --case scale").exits(0).says("1 of 1\n");
}
