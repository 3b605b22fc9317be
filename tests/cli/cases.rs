//! The built-in cases, held to what Failure Map published.

use serde_json::json;

use crate::support::*;

#[test]
fn the_references_return_the_88_recorded_rows_in_every_language() {
    let home = Home::builtin();
    let rows = json_lines(include_str!("../data/recorded.jsonl"));
    assert_eq!(rows.len(), 88);
    for recorded in rows.chunks(8) {
        for extension in ["rs", "c", "py"] {
            let file = format!(
                "{}/{}.{extension}",
                text(&recorded[0]["case"]),
                text(&recorded[0]["reference"])
            );
            let record = home.run(&format!("check reference/{file} --variant 1 --json")).json();
            let actual: Vec<_> =
                list(&record["observations"]).iter().map(|seen| &seen["actual"]).collect();
            assert_eq!(
                actual,
                recorded.iter().map(|row| &row["actual"]).collect::<Vec<_>>(),
                "{file}"
            );
        }
    }
}

#[test]
fn the_built_in_suite_is_sound() {
    let report = Home::builtin().run("verify --json").exits(0).json();
    for case in list(&report["cases"]) {
        assert!(list(&case["references"]).len() >= 9, "{case}");
        assert!(
            list(&case["references"])
                .iter()
                .all(|r| r["visible"]["total"] == 40 && r["verdict"].is_string())
        );
    }
}

#[test]
fn the_bundled_submissions_show_each_kind_of_verdict() {
    let home = Home::builtin();
    home.run("grade").exits(0).says("17 pass, 7 wrong");
    let cases = ["backward-euler", "substep-count", "pendulum-degrees", "euler-stability"];
    let field =
        |submitter, name: &str| json!(cases.map(|case| home.record(submitter, case)[name].clone()));
    for (submitter, language) in [("ada", "rust"), ("ben", "c"), ("cleo", "cpp"), ("gus", "python")]
    {
        assert_eq!(
            (field(submitter, "verdict"), field(submitter, "language")),
            (json!(vec!["pass"; 4]), json!(vec![language; 4]))
        );
    }
    assert_eq!(field("dev", "matches"), json!(vec!["broken"; 4]));
    assert_eq!(field("eli", "matches"), json!(["attempt", "attempt", null, "attempt"]));
    assert_eq!(field("fay", "verdict"), json!(["compile_error", "timeout", "crash", "missing"]));
}
