//! Downloads from course platforms. Every person here is invented.

use serde_json::json;

use crate::support::*;

/// Grades the entries zipped, unpacked and inside a wrapping folder, which must all give the same.
fn grade(entries: &[(&str, &str)]) -> Home {
    let home = Home::scale();
    home.write("download.zip", zip(entries));
    let wrapped: Vec<(String, &str)> =
        entries.iter().map(|(name, text)| (format!("Lab 3/{name}"), *text)).collect();
    home.write(
        "wrapped.zip",
        zip(&wrapped.iter().map(|(name, text)| (&**name, text)).collect::<Vec<_>>()),
    );
    home.write("holder/download.zip", zip(entries));
    entries.iter().for_each(|(name, text)| home.write(&format!("unpacked/{name}"), text));
    let results = ["wrapped.zip", "holder", "unpacked", "download.zip"].map(|input| {
        home.run(&format!("grade {input}")).exits(0);
        home.read("results/results.jsonl")
    });
    assert!(results.iter().all(|other| *other == results[0]), "{results:#?}");
    home
}

fn field(home: &Home, name: &str) -> serde_json::Value {
    home.records().iter().map(|record| record[name].clone()).collect()
}

#[test]
fn canvas() {
    let home = grade(&[
        ("okaforzoë_4217_880031_solve.py", RIGHT_PY),
        ("okaforzoë_4217_880032_notes_1_2.pdf", ""),
        ("okaforzoë_LATE_5000_880040_solve-1.py.txt", WRONG_PY),
        ("pagelee_61_text.html", "<p>see my repository</p>"),
        ("twiceann_72_880050_solve.py", WRONG_PY),
        ("twiceann_72_880051_solve-1.py", RIGHT_PY),
        ("LATE_anon_x7Kq2_880060_solve.py", RIGHT_PY),
    ]);
    assert_eq!(home.verdicts(), "x7Kq2:pass 4217:pass 5000:wrong 61:missing 72:invalid");
    assert_eq!(
        field(&home, "name"),
        json!([null, "okaforzoë", "okaforzoë", "pagelee", "twiceann"])
    );
    assert_eq!(field(&home, "late"), json!([true, false, true, false, false]));
    assert!(home.read("results/files.csv").contains("61,text.html,needs a person"));
}

#[test]
fn moodle() {
    let home = grade(&[
        ("O'Neil, José \"Pepe\"_55123_assignsubmission_file_/scale.py", RIGHT_PY),
        ("Participant_55124_assignsubmission_file/hw/hw/solve.py", WRONG_PY),
        ("李 明_55125_assignsubmission_file_my_answer.py", RIGHT_PY),
    ]);
    assert_eq!(home.verdicts(), "55123:pass 55124:wrong 55125:pass");
    assert_eq!(field(&home, "name"), json!(["O'Neil, José \"Pepe\"", "Participant", "李 明"]));
    assert_eq!(home.records()[2]["file"], "my_answer.py");
}

#[test]
fn blackboard() {
    let home = grade(&[
        (
            "Lab_3_s_01_attempt_2026-10-01-09-00-00.txt",
            "Name: Ada Byron (s_01)\r\nAssignment: Lab_3\r\n",
        ),
        ("Lab_3_s_01_attempt_2026-10-01-09-00-00_solve.py", WRONG_PY),
        ("Lab_3_s_01_attempt_2026-10-02-08-00-00_solve.py", RIGHT_PY),
        ("Lab_3_s_02_attempt_2026-10-01-10-00-00_my_attempt_2.py", WRONG_PY),
    ]);
    assert_eq!(home.verdicts(), "s_02:wrong s_01:pass");
    assert_eq!(home.record("s_01", "scale")["name"], "Ada Byron");
    assert!(home.read("results/files.csv").contains("s_01,solve.py,ignored,an earlier attempt"));
}

#[test]
fn a_case_that_only_an_earlier_blackboard_attempt_has_needs_a_person() {
    let home = Home::scale();
    home.add_scale("other");
    for (user, day, file) in [
        ("ada", 1, "scale.py"),
        ("ada", 1, "other.py"),
        ("ada", 2, "other.py"),
        ("ben", 1, "work.zip"),
        ("ben", 2, "other.py"),
        ("cy", 1, "other.py"),
        ("cy", 2, "other.py"),
    ] {
        let name = format!("submissions/Lab_{user}_attempt_2026-10-0{day}-09-00-00_{file}");
        home.write(&name, RIGHT_PY);
    }
    home.run("grade")
        .exits(0)
        .says("Needs a person (2)")
        .says("ada scale.py: only an earlier attempt has scale")
        .says("ben work.zip: only an earlier attempt may have scale");
    let record = home.record("ada", "scale");
    assert_eq!(record["verdict"], "missing");
    assert!(text(&record["message"]).contains("only an earlier attempt has scale, in scale.py"));
    assert!(text(&home.record("cy", "scale")["message"]).contains("no source file"));
}

#[test]
fn gradescope() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: \"Ann \\u00C5berg\"\n    :sid: '00042'\n    :email: ann@example.org\n  \
                    - :name: 'Bo O''Hara: Jr'\n    :sid: 007\n  :history:\n  - :submitters:\n    - :name: Gone\n      :sid: '9'\n...\n\
                    submission_2:\n  :submitters:\n  - :name: Cy\n    :sid:\n    :email: cy@example.org\n";
    let home = grade(&[
        ("submission_metadata.yml", metadata),
        ("submission_1/solve.py", RIGHT_PY),
        ("submission_2/solve.py", WRONG_PY),
    ]);
    assert_eq!(home.verdicts(), "00042:pass 007:pass cy@example.org:wrong");
    assert_eq!(field(&home, "name"), json!(["Ann Åberg", "Bo O'Hara: Jr", "Cy"]));
}

#[test]
fn a_folder_for_each_student() {
    let home = grade(&[
        ("ada_2026_01_lab/src/solve.py", RIGHT_PY),
        ("ada_2026_01_lab/.git/objects/solve.py", WRONG_PY),
        ("ada_2026_01_lab/target/debug/solve.py", WRONG_PY),
        ("ben/solve.py", WRONG_PY),
        ("__MACOSX/ben/._solve.py", ""),
    ]);
    assert_eq!(home.verdicts(), "ada_2026_01_lab:pass ben:wrong");
}

#[test]
fn a_file_for_each_student() {
    let home = Home::scale();
    home.write("flat/ada.py", RIGHT_PY);
    home.write("flat/ben.py", WRONG_PY);
    home.run("grade flat").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:wrong");
}

#[test]
fn nobody_is_merged_with_another_or_lost() {
    let (ada, ben) = (zip(&[("solve.py", RIGHT_PY)]), zip(&[("solve.py", WRONG_PY)]));
    let (right, wrong) = (RIGHT_PY.as_bytes(), WRONG_PY.as_bytes());
    let roster = |n| {
        format!("submission_{n}:\n  :submitters:\n  - :sid: N/A\n    :email: {n}@example.org\n")
    };
    let roster = roster(1) + &roster(2);
    for (entries, wanted) in [
        (
            vec![("ada_2026_03_14.zip", &ada[..]), ("ben_2026_03_14.zip", &ben)],
            "ada_2026_03_14:pass ben_2026_03_14:wrong",
        ),
        (
            vec![("lab/ada/a.py", right), ("lab/ben/a.py", wrong), ("lab/starter.py", wrong)],
            "ada:pass ben:wrong",
        ),
        (vec![("lab/1001/a.py", right), ("lab/1002/report.pdf", b"")], "1001:pass 1002:missing"),
        (
            vec![("scale_ada.py", right), ("scale_ben.py", wrong), ("cy.zip", &ada)],
            "cy:pass scale_ada:pass scale_ben:wrong",
        ),
        (
            vec![
                ("submission_metadata.yml", roster.as_bytes()),
                ("submission_1/a.py", right),
                ("submission_2/a.py", wrong),
            ],
            "2@example.org:wrong N/A:pass",
        ),
    ] {
        let home = Home::scale();
        home.write("class.zip", zip(&entries));
        home.run("grade class.zip").exits(0);
        assert_eq!(home.verdicts(), wanted);
    }
}

#[test]
fn a_helper_that_canvas_renamed_is_still_found() {
    let c =
        format!("#include \"k.h\"\n{}int main(void) {{}}", c_solver("out->value = x * n * ONE;"));
    let home = grade(&[
        (
            "a_1_11_solve.py",
            "from .k import (\n  one,\n)\ndef solve(x, n):\n    return x * n * one\n",
        ),
        ("a_1_12_k-1.py", "one = 1\n"),
        ("b_2_13_solve.c", &c),
        ("b_2_14_k-1.h", "extern const double ONE;"),
        ("b_2_15_k.c", "const double ONE = 1;\nint main(void) {}"),
    ]);
    assert_eq!(home.verdicts(), "1:pass 2:pass", "{}", home.read("results/results.jsonl"));
}
