//! `grades.csv`, `junit.xml`, feedback, scores and `compare`.

use crate::support::*;

#[test]
fn students_text_stays_text() {
    let home = Home::scale();
    let noisy = "def solve(x, n):\n    raise ValueError('\\x1b[2J\\0]]></failure>&\\uffff')\n";
    for name in [
        "=cmd|' /C calc'!A0".replace('/', ""),
        "\x1b[31m<b>\"x\",\ny".to_owned(),
        "ADA".to_owned(),
        "ada".to_owned(),
    ] {
        home.write(&format!("submissions/{name}/scale.py"), noisy);
    }
    assert!(!home.run("grade").exits(0).all().contains('\x1b'));
    let read = "import csv, xml.etree.ElementTree as E\n\
                print([row[0] for row in csv.reader(open('results/grades.csv'))])\n\
                print({case.find('failure').text[-30:] for case in E.parse('results/junit.xml').iter('testcase')})";
    Ran::of(home.program("python3", "-c").arg(read))
        .exits(0)
        .says(r#"['submitter', '\\u{1b}[31m<b>"x",\\ny', "'=cmd|' C calc'!A0", 'ADA', 'ada']"#)
        .says(r"]]></failure>&\\u{ffff}");
    let feedback = files_under(&home.path("results/feedback"));
    let names: std::collections::BTreeSet<String> =
        feedback.iter().map(|path| path.to_str().unwrap().to_lowercase()).collect();
    assert_eq!(names.len(), 4);
    assert!(
        feedback
            .iter()
            .all(|path| !std::fs::read_to_string(path).unwrap().contains(['\x1b', '\0']))
    );
}

#[test]
fn feedback_has_the_hint_and_visible_failures_and_nothing_hidden() {
    let home = Home::scale();
    home.write(
        "contracts/scale/contract.toml",
        format!("{SCALE}[hints]\nbroken = \"Is that a sum?\""),
    );
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2.0, 61], "expected": 122}"#);
    home.write("submissions/ada/scale.py", WRONG_PY);
    home.write(
        "submissions/ben/scale.py",
        "def solve(x, n):\n    print(n)\n    assert n < 9, n\n    return x * n\n",
    );
    home.run("grade").exits(0);
    let (ada, ben) = (home.read("results/feedback/ada.txt"), home.read("results/feedback/ben.txt"));
    assert!(
        ada.contains("Hint: Is that a sum?")
            && ada.contains("x=-2.25 n=1")
            && ada.contains("expected -2.25"),
        "{ada}"
    );
    assert!(ben.contains("fails 1 of the 1 hidden"), "{ben}");
    assert!(!(ada + &ben).contains("61"));
}

fn passed_and_score(home: &Home, submitter: &str) -> (Option<u64>, Option<f64>) {
    (
        home.record(submitter, "substep-count")["visible"]["passed"].as_u64(),
        home.record(submitter, "substep-count")["score"].as_f64(),
    )
}

#[test]
fn partial_credit_starts_from_the_broken_code() {
    let home = Home::builtin();
    home.remove("contracts/substep-count/hidden.jsonl");
    home.write("grader.toml", "[scoring]\npartial_credit = true");
    let contract = "contracts/substep-count/contract.toml";
    home.write(contract, format!("weight = 3\n{}", home.read(contract)));
    home.run("grade --case substep-count").exits(0);
    assert_eq!(
        ["dev", "eli", "fay", "ada"].map(|it| passed_and_score(&home, it)),
        [(16, 0.0), (24, 1.0 / 3.0), (4, 0.0), (40, 1.0)].map(|(n, s)| (Some(n), Some(s)))
    );
    let grades = home.read("results/grades.csv");
    assert!(
        grades.starts_with(
            "submitter,name,substep-count,total,out_of,late,needs_a_person\nada,,3,3,3,,\n"
        ) && grades.contains("\neli,,1,1,3,,\n")
    );
}

#[test]
fn an_error_is_a_blank_and_no_zero() {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\npython = \"absent\"");
    home.write("submissions/ada/scale.py", RIGHT_PY);
    home.run("grade").exits(3);
    assert!(home.read("results/grades.csv").ends_with("\nada,,,,1,,yes\n"));
    assert!(home.read("results/feedback/ada.txt").contains("not a zero"));
}

#[test]
fn compare_says_whose_grade_changed_and_why() {
    let home = Home::scale();
    home.write("submissions/ada/scale.py", WRONG_PY);
    home.write("submissions/ben/scale.py", "def solve(x, n):\n    return x * abs(n)\n");
    home.write("submissions/cleo/scale.py", RIGHT_PY);
    home.run("grade").exits(0);
    home.write("submissions/ada/scale.py", RIGHT_PY);
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, -1], "expected": -2}"#);
    home.run("grade").exits(0);
    let changes =
        home.run("compare results/previous results --json").exits(0).json()["changes"].clone();
    let brief: Vec<_> = list(&changes)
        .iter()
        .map(|c| (text(&c["submitter"]), text(&c["new"]["verdict"]), text(&c["why"])))
        .collect();
    assert_eq!(
        brief,
        [
            ("ada", "pass", "the code changed, the fixtures changed"),
            ("ben", "wrong", "the fixtures changed")
        ]
    );
    home.run("compare results results").exits(0).says("0 grades changed");
    home.run("compare results absent").exits(2).says("absent");
}
