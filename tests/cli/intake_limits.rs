//! A right answer among many files is graded, and a limit that decides a verdict is named.

use crate::support::*;

fn importing(module: &str) -> String {
    format!("from {module} import one\ndef solve(x, n):\n    return x * n * one\n")
}

/// Both the record and the list for a person name the limit.
#[track_caller]
fn assert_named(home: &Home, submitter: &str, limit: &str) {
    let record = home.record(submitter, "scale");
    assert!(text(&record["message"]).contains(limit), "{record}");
    let summary = home.json("results/summary.json");
    let listed = list(&summary["needs_a_person"]);
    assert!(
        listed
            .iter()
            .any(|item| item["submitter"] == submitter && text(&item["why"]).contains(limit)),
        "{listed:?}"
    );
}

#[test]
fn an_answer_and_its_helpers_are_found_among_many_files() {
    let home = Home::scale();
    for i in 0..600 {
        home.write(&format!("submissions/ada/a{i}.py"), "");
        home.write(&format!("submissions/ada/tools/a{i}.py"), "");
    }
    home.write("submissions/ada/solve.py", importing("tools.units"));
    home.write("submissions/ada/tools/units.py", "from tools.exact.whole import one\n");
    home.write("submissions/ada/tools/exact/whole.py", "one = 1\n");
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass");
    let checked = home.run("check submissions/ada/solve.py --json").exits(0).json();
    assert_eq!(checked["sha256"], home.record("ada", "scale")["sha256"]);
}

#[test]
fn long_names_and_long_chains_of_helpers_are_graded() {
    let home = Home::scale();
    home.add_scale("other");
    let folder = "f".repeat(210);
    home.write(&format!("submissions/far/{folder}/scale.py"), importing("units"));
    home.write(&format!("submissions/far/{folder}/units.py"), "one = 1\n");
    home.write(&format!("submissions/wordy/{}scale.py", "a_".repeat(20)), RIGHT_PY);
    let includes: String = (0..80).map(|i| format!("#include \"h{i}.h\"\n")).collect();
    (0..80).for_each(|i| home.write(&format!("submissions/many/h{i}.h"), "#include \"one.h\"\n"));
    home.write("submissions/many/one.h", "#define ONE 1\n");
    home.write("submissions/many/scale.c", includes + &c_solver("out->value = x * n * ONE;"));
    home.run("grade").exits(0);
    for submitter in ["far", "wordy", "many"] {
        assert_eq!(home.record(submitter, "scale")["verdict"], "pass", "{submitter}");
    }
}

#[test]
fn a_file_that_is_too_large_matters_only_if_the_answer_needs_it() {
    let home = Home::scale();
    let padding = "\n".repeat(3 << 20);
    home.write("submissions/apart/solve.py", RIGHT_PY);
    home.write("submissions/apart/table.py", &padding);
    home.write("submissions/imports/solve.py", importing("table"));
    home.write("submissions/imports/table.py", format!("one = 1{padding}"));
    let calls = format!("double one(void);\n{}", c_solver("out->value = x * n * one();"));
    home.write("submissions/links/solve.c", calls);
    home.write("submissions/links/table.c", format!("double one(void) {{ return 1; }}{padding}"));
    home.write("submissions/wrong/solve.py", WRONG_PY);
    home.write("submissions/wrong/table.py", &padding);
    home.run("grade").exits(0).says("apart table.py: it is over the size limit");
    assert_eq!(home.record("apart", "scale")["verdict"], "pass");
    assert!(!text(&home.record("wrong", "scale")["message"]).contains("limit"));
    assert_named(&home, "imports", "size limit of 2 MiB");
    assert_named(&home, "links", "size limit of 2 MiB");
    let said = "table.py was left out: it is over the size limit of 2 MiB";
    assert!(home.read("results/feedback/imports.txt").contains(said));
    home.run("check submissions/imports/solve.py").exits(1).says(said);
}

#[test]
fn the_limits_on_helpers_and_folders_are_named() {
    let home = Home::scale();
    let imports: String = (0..510).map(|i| format!("import m{i}\n")).collect();
    (0..510).for_each(|i| home.write(&format!("submissions/many/m{i}.py"), ""));
    // The helpers are taken in the order of their names, in which this one is the last.
    home.write("submissions/many/m99.py", "one = 1\n");
    home.write("submissions/many/solve.py", imports + &importing("m99"));
    home.write(&format!("submissions/deep/{}solve.py", "v1.0/".repeat(30)), RIGHT_PY);
    let long = "m".repeat(300);
    home.write(
        "submissions/long/hw.zip",
        zip(&[("solve.py", importing(&long)), (&format!("{long}.py"), "one = 1\n".to_owned())]),
    );
    home.run("grade").exits(0).says("Needs a person (3)").says("10 files in all");
    assert_named(&home, "many", "limit of 500 helpers");
    assert_named(&home, "deep", "limit of 24 nested folders");
    assert_named(&home, "long", "255 in a name");
    home.run("check submissions/many/solve.py").exits(1).says("limit of 500 helpers");
}
