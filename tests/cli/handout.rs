use std::fs;

use crate::support::*;

/// Each file's path in the kit, and all of their text.
fn contents(home: &Home) -> (String, String) {
    let files = files_under(&home.path("kit"));
    let names = files.iter().map(|file| file.strip_prefix(home.path("kit")).unwrap());
    let names: Vec<&str> = names.map(|name| name.to_str().unwrap()).collect();
    (names.join(" "), files.iter().map(|file| fs::read_to_string(file).unwrap()).collect())
}

fn in_kit(home: &Home, line: &str) -> Ran {
    Ran::of(home.command(line).current_dir(home.path("kit")))
}

#[test]
fn check_in_the_kit_agrees_with_grading() {
    let home = Home::builtin();
    home.run("handout kit --case FA-86856").exits(0).says("mutagrade init").says("substep-count");
    for extension in ["rs", "c", "cpp", "py"] {
        let file = format!("substep-count/substep-count.{extension}");
        let theirs = in_kit(&home, &format!("check {file} --json")).exits(1);
        assert_eq!(theirs.stderr, "");
        let (theirs, ours) = (theirs.json(), home.run(&format!("check kit/{file} --json")).json());
        assert_eq!(ours["matches"], "broken");
        for field in ["verdict", "visible", "limits", "observations"] {
            assert_eq!(theirs[field], ours[field], "{field} of {file}");
        }
    }
    home.write("kit/FA-86856.c", home.read("reference/substep-count/fixed.c"));
    in_kit(&home, "check FA-86856.c").exits(0);
    assert!(home.read("kit/substep-count/README.md").contains("Licence: CC0-1.0."));
}

#[test]
fn the_kit_holds_nothing_that_gives_the_answer_away() {
    let home = Home::scale();
    home.add_scale("other");
    home.write("grader.toml", "# Secret\n[limits]\ncpu_ms = 700\n[toolchains]\nrust = \"Secret\"");
    let more = "group = \"Secret\" # Secret\n[limits]\nmemory_mb = 99\n[hints]\nbroken = \"Secret\"\n\
                [provenance]\nsource = \"A book\"\nnote = \"Secret\"\nfamily = \"Secret\"";
    home.write("contracts/scale/contract.toml", format!("{SCALE}{more}"));
    let visible = r#"{"args": [0.0, 0], "expected": 0, "note": "Secret"}"#;
    home.write("contracts/scale/fixtures.jsonl", visible);
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [7.125, 1], "expected": 7.125}"#);
    home.write("reference/scale/attempt.c", c_solver("out->value = 1; // Secret"));
    let ran = home.run("handout kit --case scale --language c").exits(0);
    assert_eq!(ran.stderr, "");

    let (names, text) = contents(&home);
    let wanted = "README.md contracts/scale/contract.toml contracts/scale/fixtures.jsonl \
                  grader.toml scale/README.md scale/scale.c scale/selftest.py scale/solve.h";
    assert_eq!(names, wanted);
    for secret in ["Secret", "7.125", "x * n", "range ="] {
        assert!(!text.contains(secret), "{secret} in {text}");
    }
    assert!(text.contains("Source: A book."));
    // Only hidden fixtures catch this starter, which must not make the kit look unsound.
    let checked = in_kit(&home, "check scale/scale.c --json").exits(0);
    assert_eq!(checked.stderr, "");
    let limits = &checked.json()["limits"];
    assert_eq!((&limits["cpu_ms"], &limits["memory_mb"]), (&700.into(), &99.into()));
}

#[test]
fn a_language_with_no_broken_file_gets_a_stub_that_builds() {
    let home = Home::scale();
    home.write("reference/scale/broken.c", c_solver("int new = 1; out->value = new;"));
    home.run("handout kit --language rust,python --language cpp").exits(0).says("3 stubs");
    assert!(!home.path("kit/scale/scale.c").exists());
    for extension in ["rs", "cpp", "py"] {
        let checked = in_kit(&home, &format!("check scale/scale.{extension} --json"));
        assert_eq!(checked.json()["verdict"], "crash", "{}", checked.all());
    }
}

#[test]
fn a_formula_survives_markdown() {
    let home = Home::scale();
    home.write("contracts/scale/contract.toml", SCALE.replace("Multiply x by n.", "Give 1*x*n."));
    home.run("handout kit --language c").exits(0);
    assert!(home.read("kit/scale/README.md").contains("```text\nGive 1*x*n.\n```"));
}

#[test]
fn nobodys_files_are_overwritten() {
    let home = Home::scale();
    home.run("handout .").exits(2).says("the suite itself");
    home.run("handout ../suite").exits(2).says("the suite itself");
    home.run("handout ..").exits(2).says("holds the suite");
    home.run("handout contracts/kit").exits(2).says("contracts/");
    home.run("handout kit --language c").exits(0);
    home.run("handout kit --language c").exits(0);
    home.write("kit/scale/scale.c", "my work");
    home.run("handout kit --language c,python").exits(2).says("already exists");
    assert_eq!(home.read("kit/scale/scale.c"), "my work");
    assert!(!home.path("kit/scale/scale.py").exists());
}
