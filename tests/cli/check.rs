use serde_json::json;

use crate::support::*;

#[test]
fn each_fixture_is_shown_with_the_field_that_differs() {
    let home = Home::builtin();
    let ran = home.run("check submissions/eli/euler-stability.c --variant 1 --all").exits(1);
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

#[test]
fn a_starter_gets_a_short_page_and_all_lists_the_rest() {
    let home = Home::builtin();
    let line = "check submissions/eli/euler-stability.c";
    let page = home.run(line).exits(1).says("more visible fixtures failed").stdout;
    assert!(page.lines().count() < 25, "{page}");
    assert!(page.find("Hint:").unwrap() < page.find("expected").unwrap(), "{page}");
    assert_eq!(page.matches("\n  expected").count(), 3, "{page}");
    let all = home.run(&format!("{line} --all")).exits(1).stdout;
    assert_eq!(all.matches("actual  ").count(), 40, "{all}");
}

#[test]
fn hidden_failures_are_shown_only_on_request_and_never_with_their_output() {
    let home = Home::scale();
    let hidden = [1, 2, 3, 4, 5]
        .map(|n| format!("{{\"args\": [7.125, {n}], \"expected\": {}}}\n", 7.125 * f64::from(n)));
    home.write("contracts/scale/hidden.jsonl", format!("\n{}", hidden.concat()));
    let body = r#"out->value = x * n;
        if (x > 7) { puts("secret"); fputs("secret\n", stderr); out->value = 7.125; }
        if (n == 5) abort();"#;
    home.write("scale.c", c_solver(body));
    // The later runs find the earlier ones in the cache.
    for _ in 0..2 {
        for line in ["check scale.c", "check scale.c --all", "check scale.c --json"] {
            let said = home.run(line).exits(1).all();
            assert!(!said.contains("7.125") && !said.contains("hidden_observations"), "{said}");
        }
        let page = home.run("check scale.c --show-hidden").exits(1);
        let page = page
            .says("hidden.jsonl:3: x=7.125 n=2\n  actual   7.125\n  expected 14.25")
            .says("hidden.jsonl:6: x=7.125 n=5\n  expected 35.625\n  aborted");
        let ran = home.run("check scale.c --show-hidden --json").exits(1);
        assert!(!page.all().contains("secret") && !ran.all().contains("secret"));
        let record = ran.json();
        assert_eq!(list(&record["hidden_observations"]).len(), 4);
        let first = json!({"variant": 1, "index": 1, "line": 3, "args": [7.125, 2], "actual": 7.125,
            "expected": 14.25, "passed": false, "verdict": "wrong", "message": "value is 7.125, expected 14.25"});
        assert_eq!(record["hidden_observations"][0], first);
    }
    home.run("check scale.c --show-hidden --visible-only").exits(2).says("cannot be used with");
}
