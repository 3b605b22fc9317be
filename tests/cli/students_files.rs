//! Finding a student's answer, however it was nested or named.

use crate::support::*;

fn class(files: &[(&str, &str)]) -> Home {
    let home = Home::scale();
    home.add_scale("second-case");
    files.iter().for_each(|(name, text)| home.write(&format!("submissions/{name}"), text));
    home
}

fn verdicts_for(home: &Home, case: &str) -> String {
    let records = home.records().into_iter().filter(|record| record["case"] == case);
    records
        .map(|record| format!("{}:{}", text(&record["submitter"]), text(&record["verdict"])))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_case_is_found_in_a_name_or_a_folder() {
    let names = [
        "Second_Case.PY",
        "second-case (1).py",
        "second-case.py.txt",
        "hw/second case/main.py",
        "lab2_SecondCase_final.py",
    ];
    let files: Vec<String> =
        names.iter().enumerate().map(|(i, name)| format!("{i}/{name}")).collect();
    let home = class(&files.iter().map(|name| (&**name, RIGHT_PY)).collect::<Vec<_>>());
    home.write("submissions/target/second-case.py", RIGHT_PY);
    home.write("submissions/target/second-case.py~", WRONG_PY);
    home.write("submissions/target/copy/second-case.py", RIGHT_PY.replace('\n', "\r\n"));
    home.run("grade").exits(0);
    assert_eq!(
        verdicts_for(&home, "second-case"),
        "0:pass 1:pass 2:pass 3:pass 4:pass target:pass"
    );
}

#[test]
fn what_cannot_be_placed_is_listed_for_a_person() {
    let home = class(&[
        ("pdf/report.pdf", ""),
        ("two/scale.py", RIGHT_PY),
        ("two/old/scale.py", WRONG_PY),
        ("vague/solve.py", RIGHT_PY),
        ("stray.py", RIGHT_PY),
    ]);
    home.run("grade")
        .exits(0)
        .says("Needs a person (5)")
        .says("vague solve.py: its path names no case");
    assert_eq!(verdicts_for(&home, "scale"), "pdf:missing two:invalid vague:missing");
    assert!(text(&home.record("pdf", "scale")["message"]).contains("report.pdf"));
    assert!(text(&home.record("two", "scale")["message"]).contains("old/scale.py, scale.py"));
    assert_eq!(home.read("results/files.csv").lines().count(), 1 + 5);
    home.run("grade --case scale").exits(0);
    assert_eq!(home.verdicts(), "pdf:missing two:invalid vague:pass");
}

#[test]
fn helpers_are_built_with_the_answer_and_nothing_else_is() {
    let c_main = "#include \"../include/solve.h\"\n#include \"../include/maths.h\"\n\
                  int32_t solve(const solve_args *a, solve_result *out) { out->value = times(a->x, a->n); return 0; }";
    let home = class(&[
        ("c/scale/src/answer.c", c_main),
        ("c/scale/include/solve.h", "#error a submitted header is ignored"),
        ("c/scale/include/maths.h", "double times(double, double);"),
        (
            "c/scale/src/maths.c",
            "#include \"maths.h\"\ndouble times(double a, double b) { return a * b; }",
        ),
        ("c/scale/src/test.c", "int main(void) { if (solve(0, 0)) { this does not compile } }"),
        ("cargo/scale/Cargo.toml", "[package]\nname = \"scale\""),
        ("cargo/scale/build.rs", "fn main() { panic!() }"),
        ("cargo/scale/src/lib.rs", "mod maths;\npub mod solver;"),
        ("cargo/scale/src/maths/mod.rs", "pub fn times(a: f64, b: f64) -> f64 { a * b }"),
        (
            "cargo/scale/src/solver.rs",
            "pub fn solve(x: f64, n: i64) -> f64 { crate::maths::times(x, n as f64) }",
        ),
        ("python/scale.py", "from maths import times\ndef solve(x, n):\n    return times(x, n)\n"),
        ("python/maths.py", "def times(a, b):\n    return a * b\n"),
        ("python/test_scale.py", "from scale import solve\nassert False\n"),
    ]);
    home.run("grade").exits(0);
    assert_eq!(
        verdicts_for(&home, "scale"),
        "c:pass cargo:pass python:pass",
        "{}",
        home.read("results/results.jsonl")
    );
    assert!(home.read("results/files.csv").contains("python,maths.py,graded,a helper for scale"));
    home.run("check submissions/python/scale.py").exits(0);

    home.write("submissions/python/maths.py", "def times(a, b):\n    return a / 0\n");
    home.run("check submissions/python/scale.py").exits(1).says("File \"maths.py\", line 2");
}

#[test]
fn the_whole_kit_may_be_handed_in() {
    let home = Home::scale();
    home.write("reference/scale/broken.py", WRONG_PY);
    home.run("handout ../class/ada").exits(0);
    home.run("handout ../class/ben").exits(0);
    home.write("../class/ada/scale/scale.py", RIGHT_PY);
    home.run("grade ../class").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:wrong");
}

#[test]
fn a_path_too_long_to_open_is_not_the_graders_error() {
    let home = class(&[("ada/scale.py", RIGHT_PY), ("eve/scale/note.txt", "")]);
    let dig = format!(
        "cd submissions/eve/scale; for i in $(seq 17); do mkdir {0}; cd -P {0} || break; done",
        "d".repeat(250)
    );
    Ran::of(home.program("bash", "-c").arg(dig));
    home.run("grade --case scale").exits(0);
    assert_eq!(home.verdicts(), "ada:pass eve:invalid");
}

#[test]
fn a_neighbours_answer_is_no_helper() {
    let home = Home::scale();
    home.write("flat/ada.c", right());
    home.write("flat/eve.c", "#include \"ada.c\"\n");
    home.run("check flat/eve.c").exits(1).says("compile_error");
}
