use crate::support::*;

#[test]
fn each_way_of_being_unsound_is_named() {
    for (file, code, fault) in [
        (
            "fixed-other.c",
            wrong(),
            "known-good code fails (wrong): 2 fixtures, first at contracts/scale/fixtures.jsonl:3",
        ),
        ("anything.c", right(), "known-bad code passes every fixture"),
        ("attempt.c", "oops".to_owned(), "known-bad code does not build"),
    ] {
        let home = Home::scale();
        home.write(&format!("reference/scale/{file}"), code);
        home.run("verify").exits(1).says(&format!("reference/scale/{file}: {fault}"));
        assert_eq!(home.run("verify scale --json").exits(1).json()["sound"], false);
    }
}

#[test]
fn soundness_is_judged_on_hidden_fixtures_too() {
    let home = Home::scale();
    home.write("reference/scale/attempt.c", c_solver("out->value = n < 0 ? 0 : x * n;"));
    home.write("submissions/ada/scale.c", right());
    home.run("verify").exits(1);
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, -1], "expected": -2}"#);
    home.run("verify").exits(0).says("attempt.c: known-bad code passes all of variants 1, 2");
    home.run("grade --visible-only").exits(0);

    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, -1], "expected": -3}"#);
    home.run("verify").exits(1).says("hidden.jsonl:1. The hidden fixtures no longer match");
    home.run("grade --visible-only").exits(2);
}

#[test]
fn what_cannot_be_checked_gets_a_warning() {
    let home = Home::scale();
    home.remove("reference/scale/fixed.c");
    home.write("reference/scale/attempt.rs", "fn solve(x: f64, _: i64) -> f64 { x }");
    home.write("reference/scale/notes.md", "ignored");
    home.write("grader.toml", "[toolchains]\nrust = \"no-such-rustc\"");
    home.run("verify")
        .exits(0)
        .says("no known-good code")
        .says("attempt.rs: skipped: no Rust toolchain");
}

#[test]
fn fixtures_that_were_not_run_are_not_said_to_time_out() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 50");
    home.write("reference/scale/fixed.c", c_solver("for (;;) {}"));
    home.run("verify").exits(1).says("(timeout): 2 fixtures (and 2 not run, after two timeouts)");
}
