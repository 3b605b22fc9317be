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
    assert!(home.read("../kit/median/median.c").contains("solve_result *out"));
    assert!(home.read("../kit/median/README.md").contains("C++ code must throw."));
    home.run("prompts find-root").exits(0).says("`find_root` meets").says("def poly(");
}

/// Each case is hardened from `fixed.py` alone, and its other references are then graded.
#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn hardening_fails_no_right_answer_and_passes_no_wrong_one_on_ten_seeds() {
    let home = Home::example_course();
    home.remove("submissions");
    for path in files_under(&home.path("reference")) {
        let mut parts = path.iter().rev().map(|part| part.to_str().unwrap());
        let (file, case) = (parts.next().unwrap(), parts.next().unwrap());
        home.write(&format!("submissions/{file}/{case}/{file}"), std::fs::read(&path).unwrap());
        if file.starts_with("fixed") && file != "fixed.py" {
            std::fs::remove_file(&path).unwrap();
        }
    }
    for seed in 0..10 {
        assert!(!home.run(&format!("harden --seed {seed}")).exits(0).stderr.contains("warning"));
        home.run("grade").exits(0);
        for record in home.records().iter().filter(|record| record["verdict"] != "missing") {
            let is_right = text(&record["submitter"]).starts_with("fixed");
            assert_eq!(record["verdict"] == "pass", is_right, "seed {seed}: {record}");
            assert!(record["hidden"]["total"].as_u64() >= Some(200));
        }
    }
}
