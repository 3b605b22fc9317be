use serde_json::json;

use crate::support::*;

#[test]
fn each_fixture_is_shown_with_the_field_that_differs() {
    let home = Home::builtin();
    let ran = home.run("check submissions/eli/euler-stability.c --variant 1").exits(1);
    ran.says("k=11.082 m=0.828 c=5.406 dt=0.8")
        .says("actual   label=\"unstable\" amplification=1.611594")
        .says("expected label=\"unstable\" amplification=2.083893")
        .says("^ amplification is 1.611594, expected 2.083893")
        .says("Hint: Real eigenvalues");
}

#[test]
fn json_is_the_record_with_its_observations() {
    let home = Home::scale();
    home.write("ada/answer.c", c_solver("out->value = x + n + 1e-9;"));
    let record = home.run("check ada/answer.c --case SCALE --variant 2 --json").exits(1).json();
    let wanted = json!({"format": 1, "submitter": "ada", "case": "scale", "sample": 0, "language": "c",
        "verdict": "wrong", "score": 0.0, "visible": {"passed": 0, "total": 2}, "matches": "broken"});
    wanted
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&record[key], value, "{key}"));
    let sum = Ran::of(&mut home.program("sha256sum", "ada/answer.c")).stdout;
    assert_eq!(record["sha256"], sum[..64]);
    let seen = json!({"variant": 2, "index": 1, "args": [0.1, 7], "actual": 7.1, "expected": 0.7, "passed": false});
    seen.as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&record["observations"][1][key], value));
}

#[test]
fn what_a_solver_prints_is_shown_as_text() {
    let home = Home::scale();
    home.write("scale.c", c_solver(r#"printf("\033[2Jn is %g\n", n); out->value = x * n;"#));
    let mut command = home.command("check scale.c");
    let ran = Ran::of(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1")).exits(0);
    assert!(!ran.says("\\u{1b}[2Jn is 3").all().contains("\x1b[2J"));
}

#[test]
fn bad_usage_says_what_to_do() {
    let home = Home::scale();
    home.write("answer.c", right());
    home.write("scale.pdf", "");
    home.add_scale("second");
    home.run("check answer.c").exits(2).says("--case");
    home.run("check answer.c --case scal").exits(2).says("the nearest is `scale`");
    home.run("check answer.c --case scale --variant 3").exits(2).says("no variant 3");
    home.run("check absent.c").exits(2).says("absent.c: cannot read it");
    home.run("check scale.pdf").exits(2).says(".rs, .c");
}
