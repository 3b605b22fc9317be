use serde_json::json;

use crate::support::*;

fn without_hidden_fixtures(case: &str) -> Home {
    let home = Home::builtin();
    home.remove(&format!("contracts/{case}/hidden.jsonl"));
    home
}

#[test]
fn the_operators_rediscover_the_broken_code_in_every_language() {
    let home = Home::builtin();
    for (case, language) in [
        ("backward-euler", "rust"),
        ("substep-count", "rust"),
        ("pendulum-degrees", "rust"),
        ("backward-euler", "python"),
        ("substep-count", "c"),
    ] {
        let report =
            home.run(&format!("mutate {case} --language {language} --json")).exits(0).json();
        assert!(
            list(&report["cases"][0]["rediscovered"]).contains(&json!("broken")),
            "{case} in {language}"
        );
    }
}

#[test]
fn a_survivor_comes_with_an_input_that_proves_it_wrong() {
    let home = without_hidden_fixtures("substep-count");
    let report =
        &home.run("mutate substep-count --json --min-score 99").exits(1).json()["cases"][0];
    assert_eq!(report["score"], report["visible_score"]);
    let lax =
        list(&report["survivors"]).iter().find(|s| text(&s["diff"]).contains("= 0.06;")).unwrap();
    assert_eq!(lax["status"], "wrong");

    // As a fixture, the proof passes the reference and gives what the report says for the mutant.
    home.write(
        "contracts/substep-count/fixtures.jsonl",
        json!({"args": lax["args"], "expected": lax["expected"]}).to_string(),
    );
    home.run("check reference/substep-count/fixed.c").exits(0);
    home.write(
        "substep-count.rs",
        home.read("reference/substep-count/fixed.rs").replace("0.05", "0.06"),
    );
    assert_eq!(
        home.run("check substep-count.rs --json").exits(1).json()["observations"][0]["actual"],
        lax["actual"]
    );
}

#[test]
fn weak_fixtures_are_named_and_no_survivor_is_called_equivalent() {
    let home = Home::scale();
    let more = r#"
        {"args": [1.5, 3], "expected": 4.5}
        {"args": [0.0000015, 1], "expected": 0.000002}"#;
    home.write(
        "contracts/scale/fixtures.jsonl",
        home.read("contracts/scale/fixtures.jsonl") + more,
    );
    home.write("reference/scale/fixed.py", "def solve(x, n):\n    return x * n if n < 50 else 0\n");
    let report = &home.run("mutate --json --min-score 0.3").exits(0).json()["cases"][0];
    assert_eq!(report["duplicates"], json!([["fixtures.jsonl:5", "fixtures.jsonl:1"]]));
    assert_eq!(report["near_ties"], json!(["fixtures.jsonl:6"]));
    assert!(list(&report["kill_nothing_new"]).contains(&json!("fixtures.jsonl:5")));
    assert!(!list(&report["kill_nothing_new"]).contains(&json!("fixtures.jsonl:1")));
    let shown = home
        .run("mutate --all")
        .says("+    return x * n if n < 51 else 0")
        .says("not told apart after");
    assert!(!shown.all().contains("equivalent"));
    assert!(!home.run("mutate").says("--all lists each").all().contains("n < 51"));
    assert!(report["proven_score"].as_f64() > report["score"].as_f64());
}

#[test]
fn a_failing_or_absent_reference_is_refused() {
    let home = Home::scale();
    home.write("reference/scale/fixed.c", wrong());
    home.run("mutate").exits(2).says("known-good code fails");
    home.run("harden").exits(2).says("fixtures.jsonl:3: the known-good fixed.c fails");
    home.remove("reference/scale/fixed.c");
    home.run("mutate").exits(2).says("add reference/scale/fixed.<ext>");
}

#[test]
#[ignore = "builds each mutant in full; .ci/run runs it"]
fn a_reference_that_fails_only_unoptimised_kills_no_mutant_by_that() {
    let home = Home::scale();
    home.remove("reference");
    // Unoptimised, the loop takes longer than a mutant gets. The guard is never reached.
    let fixed = "fn solve(x: f64, n: i64) -> f64 {\n    for _ in std::iter::repeat(()).take(30_000_000) {}\n    \
                 if n > 50 { 0.0 } else { x * n as f64 }\n}\n";
    home.write("reference/scale/fixed.rs", fixed);
    let report = home.run("mutate --json").exits(0).json();
    assert!(
        list(&report["cases"][0]["survivors"])
            .iter()
            .any(|it| text(&it["diff"]).contains("n > 51"))
    );
}
