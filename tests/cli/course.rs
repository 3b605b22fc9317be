//! The course in `examples/course` does what its README says.

use crate::support::*;

#[test]
fn every_case_is_sound_and_each_student_is_graded_as_described() {
    let home = Home::example_course();
    let verified = home.run("verify --json").exits(0).json();
    assert_eq!(list(&verified["cases"]).len(), 6);
    for case in list(&verified["cases"]) {
        for extension in [".rs", ".c", ".cpp", ".py"] {
            let passes = list(&case["references"])
                .iter()
                .any(|it| text(&it["file"]).ends_with(extension) && it["verdict"] == "pass");
            assert!(passes, "{extension} in {case}");
        }
    }

    home.run("grade").exits(0);
    for (student, case, verdict, feedback) in [
        ("ada", "cancellation", "pass", "line 3"),
        ("ada", "median", "pass", "line 20"),
        ("ben", "word-counts", "pass", "cell"),
        ("ben", "median", "wrong", "median returned None; did you print instead of returning?"),
        (
            "cleo",
            "cancellation",
            "wrong",
            "rounding errors of float, which holds only about 7 digits",
        ),
        (
            "cleo",
            "binary-search",
            "invalid",
            "no function named search; the nearest is binary_search",
        ),
    ] {
        assert_eq!(home.record(student, case)["verdict"], verdict, "{student} {case}");
        let file = home.read(&format!("results/feedback/{student}.txt"));
        assert!(file.contains(feedback), "{feedback} in {file}");
    }
}

#[test]
fn the_kit_checks_answers_as_the_course_does() {
    let home = Home::example_course();
    home.run("handout ../kit --case find-root --case median").exits(0);
    for name in ["fixed.py", "fixed.rs", "fixed.c", "fixed.cpp"] {
        home.run(&format!("--suite ../kit check reference/find-root/{name}")).exits(0);
    }
    for extension in ["py", "rs", "c", "cpp"] {
        for case in ["find-root", "median"] {
            let starter =
                home.run(&format!("--suite ../kit check ../kit/{case}/{case}.{extension} --json"));
            let record = starter.exits(1).json();
            assert!(matches!(text(&record["verdict"]), "wrong" | "crash"), "{record}");
        }
    }
    assert!(
        home.read("../kit/find-root/README.md")
            .contains("what is in `given.rs` without defining it")
    );
    assert!(home.read("../kit/median/README.md").contains("C++ code must throw."));
    home.run("prompts --case find-root").exits(0).says("`find_root` meets").says("def poly(");
}
