//! pass@k, its interval, and comparing models.

use serde_json::{Value, json};

use crate::support::*;

/// Four cases in three groups, and a hidden fixture that `x * abs(n)` fails.
fn benchmark() -> Home {
    let home = Home::scale();
    for (case, group) in [("a", "one"), ("b", "two"), ("c", "three"), ("d", "three")] {
        home.add_scale(case);
        home.write(&format!("contracts/{case}/contract.toml"), format!("group = '{group}'{SCALE}"));
        home.write(
            &format!("contracts/{case}/hidden.jsonl"),
            r#"{"args": [2, -1], "expected": -2}"#,
        );
    }
    home
}

fn sample_of(model: &str, case: &str, right: bool) -> serde_json::Value {
    let code = if right { RIGHT_PY } else { "def solve(x, n):\n    return x * abs(n)\n" };
    json!({"task_id": case, "model": model, "language": "python", "solution": code})
}

/// Four samples for each case, of which so many are right. The rest fit the visible fixtures.
fn samples(model: &str, right: [usize; 4]) -> String {
    jsonl(
        ["a", "b", "c", "d"]
            .into_iter()
            .zip(right)
            .flat_map(|(case, right)| (0..4).map(move |i| sample_of(model, case, i < right))),
    )
}

#[track_caller]
fn close(value: &Value, wanted: f64) {
    assert!((value.as_f64().unwrap() - wanted).abs() < 1e-4, "{value} is not {wanted}");
}

#[test]
fn a_models_score_has_its_interval_gap_and_coverage() {
    let home = benchmark();
    home.write("s.jsonl", samples("small", [0, 0, 1, 0]) + &samples("big", [2, 2, 2, 3]));
    let shown = home
        .run("grade s.jsonl --k 1,2,100")
        .exits(0)
        .says("pass@100 is null: a has 4 of the 100")
        .says("4 of 5")
        .stdout;
    assert!(shown.contains("1  big") && shown.contains("2  small"), "{shown}");
    let big = &home.json("results/summary.json")["submitters"][1];
    assert_eq!(big["pass_at_k"]["1"], 0.5625);
    close(&big["pass_at_k"]["2"], (3.0 * 5.0 / 6.0 + 1.0) / 4.0);
    assert_eq!(
        (&big["pass_at_k"]["100"], &big["visible_pass_at_k"]["1"]),
        (&json!(null), &json!(1.0))
    );
    // The groups' residuals are -1/16, -1/16 and 1/8, and t is 4.3027 for two degrees of freedom.
    close(&big["interval_95"]["1"][1], 0.5625 + 4.3027 * (1.5_f64 * 6.0 / 256.0).sqrt() / 4.0);
    assert_eq!(
        (&big["failures"]["hidden_only"], &big["by_case"]["d"]["passed"]),
        (&json!(7), &json!(3))
    );
}

#[test]
fn each_language_asked_for_is_a_unit_and_errors_count_for_nothing() {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\nrust = \"absent\"");
    let sample =
        |language, code: &str| json!({"task_id": "scale", "language": language, "solution": code});
    let lines = [
        sample("c", &right()),
        sample("python", "prose"),
        sample("python", WRONG_PY),
        sample("python", "def solve(:"),
        sample("rust", "fn solve() {}"),
    ];
    home.write("m.jsonl", jsonl(lines));
    home.run("grade m.jsonl")
        .exits(3)
        .says("1 no code, 1 did not compile, 1 unchanged")
        .says("1 error of the grader's");
    let model = &home.json("results/summary.json")["submitters"][0];
    assert_eq!(
        json!([model["pass_at_k"]["1"], model["samples"], model["errors"]]),
        json!([0.5, 4, 1])
    );
}

#[test]
fn compare_gives_the_paired_difference() {
    let home = benchmark();
    for (model, right) in [("old", [0, 1, 2, 3]), ("new", [1, 2, 3, 4])] {
        home.write("s.jsonl", samples(model, right));
        home.run(&format!("grade s.jsonl --out {model}")).exits(0);
    }
    home.run("compare old new")
        .exits(0)
        .says("paired difference +0.250, 95% interval [+0.250, +0.250], over 4 units in 3 groups");
    home.run("grade s.jsonl --visible-only --out easy").exits(0);
    home.run("compare old easy").exits(0).says("not comparable");
    assert_ne!(
        home.json("new/summary.json")["suite_sha256"],
        home.json("easy/summary.json")["suite_sha256"]
    );
    assert_eq!(
        home.json("new/summary.json")["suite_sha256"],
        home.json("old/summary.json")["suite_sha256"]
    );
}

#[test]
fn compare_takes_two_models_of_one_run_and_any_k() {
    let home = benchmark();
    home.write("s.jsonl", samples("small", [0, 3, 1, 2]) + &samples("big", [2, 4, 0, 2]));
    home.run("grade s.jsonl").exits(0);
    home.run("compare results --models small,big --k 2")
        .exits(0)
        .says("pass@2 of small 0.583, of big 0.667: paired difference +0.083")
        .says("higher on 1 unit and lower on 1")
        .says("c (python)  0.500 (1/4)  0.000 (0/4)  -0.500");
    let found = home.run("compare results --models small,big --json").exits(0).json();
    let units = list(&found["differences"][0]["differing_units"]);
    assert_eq!(units.iter().map(|unit| text(&unit["case"])).collect::<Vec<_>>(), ["a", "b", "c"]);
    home.run("compare results").exits(2).says("--models A,B").says("`big`, `small`");
    home.run("compare results --models big").exits(2).says("name two models");
    home.run("compare results results --k 5").exits(2).says("Use --k 4");
}
