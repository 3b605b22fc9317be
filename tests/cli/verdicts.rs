use serde_json::json;

use crate::support::*;

#[test]
fn every_sample_solver_gets_the_verdict_that_it_is_filed_under() {
    let home = Home::scale();
    home.write(
        "grader.toml",
        "[limits]\ncpu_ms = 600\nload_ms = 1500\ncompile_ms = 4000\nmemory_mb = 128",
    );
    let samples = home.submit_samples("solvers", |source| source);
    let ran = home.run("grade --case scale --jobs 6").exits(0);
    home.assert_filed_rightly(&samples);
    assert!(!ran.all().contains('\x1b'));
    let longest = home.read("results/results.jsonl").lines().map(str::len).max().unwrap();
    assert!(longest < 20_000, "a record of {longest} bytes");
}

#[test]
fn a_failure_costs_only_the_fixtures_that_it_happens_on() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 100");
    for (verdict, fault) in
        [("crash", "abort();"), ("timeout", "for (;;) {}"), ("crash", "exit(0);")]
    {
        home.write("scale.c", c_solver(&format!("if (n == 1) {fault}\nout->value = x * n;")));
        let record = home.run("check scale.c --json").exits(1).json();
        assert_eq!(
            (text(&record["verdict"]), &record["visible"]),
            (verdict, &json!({"passed": 3, "total": 4}))
        );
        assert!(text(&record["message"]).starts_with("variant 2, fixture 0, args [-2.25, 1]"));
    }
}

#[test]
fn after_two_timeouts_the_rest_fail_unrun() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 50");
    home.write("scale.c", c_solver("if (n != 7) for (;;) {}\nout->value = x * n;"));
    let record = home.run("check scale.c --json").exits(1).json();
    assert_eq!(record["visible"]["passed"], 0);
    assert_eq!(record["observations"][3]["message"], "not run, after two timeouts");
}

#[test]
fn nothing_of_a_hidden_fixture_reaches_the_submitter() {
    let home = Home::scale();
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2.0, 61], "expected": 122}"#);
    let leak = r#"if (n > 9) { printf("<%g>", n); fprintf(stderr, "<%g>", n); return n; } out->value = x * n;"#;
    home.write("scale.c", c_solver(leak));
    let shown = home.run("check scale.c").exits(1).says("fails 1 of the 1 hidden").all();
    assert!(!shown.contains("61") && !shown.contains("122"), "{shown}");
    let record = home.run("check scale.c --json").json();
    assert_eq!((text(&record["verdict"]), &record["hidden_only"]), ("crash", &json!(true)));
    assert_eq!(list(&record["observations"]).len(), 4);
    assert_eq!(
        home.run("check scale.c --json --visible-only").exits(0).json()["hidden"]["total"],
        0
    );
}

#[test]
fn hidden_arguments_are_not_sent_until_the_visible_results_are_in() {
    let home = Home::scale();
    // They are more than a worker reads ahead, so if they were sent, some would still be waiting.
    let hidden = "{\"args\": [2.0, 61], \"expected\": 122}\n".repeat(2000);
    home.write("contracts/scale/hidden.jsonl", hidden);
    let peek = "int waiting = 0;
        if (n != 61 && (usleep(100000) || ioctl(4, FIONREAD, &waiting))) return 1;
        out->value = x * n + waiting;";
    home.write(
        "scale.c",
        format!("#include <sys/ioctl.h>\n#include <unistd.h>\n{}", c_solver(peek)),
    );
    home.run("check scale.c").exits(0);
}

#[test]
fn verdicts_do_not_depend_on_the_number_of_jobs() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 300");
    let burn = |ms| {
        c_solver(&format!(
            "for (clock_t end = clock() + {ms}000; clock() < end;) {{}}\nout->value = x * n;"
        ))
    };
    for i in 0..32 {
        home.write(
            &format!("submissions/s{i:02}/scale.c"),
            burn(if i % 8 == 0 { 900 } else { 40 }),
        );
    }
    let wanted =
        (0..32).map(|i| format!("s{i:02}:{}", if i % 8 == 0 { "timeout" } else { "pass" }));
    let wanted = wanted.collect::<Vec<_>>().join(" ");
    for jobs in [1, 32] {
        home.run(&format!("grade --no-cache --jobs {jobs}")).exits(0);
        assert_eq!(home.verdicts(), wanted);
    }
}

#[test]
fn sleep_is_bounded_over_all_fixtures_and_processes() {
    let home = Home::scale();
    let hidden = "{\"args\": [2.0, 61], \"expected\": 122}\n".repeat(200);
    home.write("contracts/scale/fixtures.jsonl", hidden);
    for (submitter, then) in [("returns", "return x * n"), ("exits", "os._exit(1)")] {
        let source =
            format!("import os, time\ndef solve(x, n):\n    time.sleep(0.9)\n    {then}\n");
        home.write(&format!("submissions/{submitter}/scale.py"), source);
    }
    home.remove("reference");
    home.run("grade --jobs 2").exits(0);
    assert_eq!(home.verdicts(), "exits:crash returns:timeout");
    assert!(text(&home.record("returns", "scale")["message"]).contains("over 10 s in all"));
    let replayed = home.run("check submissions/exits/scale.py --json").json();
    assert_eq!(replayed["observations"][199]["message"], "not run, after two timeouts");
}

#[test]
fn partial_credit_that_cannot_be_counted_is_an_error_and_no_zero() {
    let home = Home::scale();
    let config = "[scoring]\npartial_credit = true\n";
    home.write("submissions/ada/scale.py", RIGHT_PY);
    home.write("submissions/ben/scale.py", "def solve(x, n):\n    return abs(x) * n\n");
    home.write("grader.toml", format!("{config}[toolchains]\nc = \"no-such-cc\""));
    home.run("grade").exits(3).says("reference/scale/broken.c: partial credit is counted from");
    assert_eq!(home.verdicts(), "ada:pass ben:error");
    home.write("grader.toml", config);
    home.run("grade").exits(0);
    assert_eq!(home.record("ben", "scale")["score"], 0.5);
}
