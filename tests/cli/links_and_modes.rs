//! Every writer keeps a file's links and its mode.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::*;

fn graded_class() -> Home {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", wrong());
    home.run("grade").exits(0);
    home
}

fn regrade_with_a_pass(home: &Home) -> Ran {
    home.write("submissions/ada/scale.c", right());
    home.run("grade").exits(0)
}

#[test]
fn harden_writes_through_a_link_to_a_private_file() {
    let home = Home::scale();
    home.write("private/hidden.jsonl", r#"{"args": [2, -1], "expected": -2}"#);
    home.set_mode("private/hidden.jsonl", 0o600);
    let link = home.path("contracts/scale/hidden.jsonl");
    symlink("../../private/hidden.jsonl", &link).unwrap();
    home.run("harden scale").exits(0);
    assert!(link.is_symlink() && home.lines("private/hidden.jsonl").len() > 1);
    assert_eq!(home.mode("private/hidden.jsonl"), 0o600);
}

#[test]
fn prompts_and_handout_write_through_dangling_links() {
    let home = Home::scale();
    symlink("store/prompts.jsonl", home.path("prompts.jsonl")).unwrap();
    home.run("prompts --out prompts.jsonl").exits(0);
    assert_eq!(home.lines("store/prompts.jsonl").len(), home.lines("prompts.jsonl").len());
    fs::create_dir(home.path("kit")).unwrap();
    symlink("../store/README.md", home.path("kit/README.md")).unwrap();
    home.run("handout kit --language c").exits(0);
    assert!(home.read("store/README.md").contains("mutagrade check"));
}

#[test]
fn private_results_and_their_copies_stay_private() {
    let home = graded_class();
    home.write("results/feedback/ada.txt", "See me.");
    home.set_mode("results/feedback", 0o700);
    home.set_mode("results/feedback/ada.txt", 0o640);
    home.set_mode("results/grades.csv", 0o600);
    home.set_mode("results/results.jsonl", 0o600);
    regrade_with_a_pass(&home);
    for folder in ["results", "results/previous", "results/kept-1"] {
        assert_eq!(home.mode(&format!("{folder}/feedback")), 0o700);
        assert_eq!(home.mode(&format!("{folder}/feedback/ada.txt")), 0o640);
    }
    for folder in ["results", "results/previous"] {
        assert_eq!(home.mode(&format!("{folder}/grades.csv")), 0o600);
        assert_eq!(home.mode(&format!("{folder}/.mutagrade-inventory.json")), 0o600);
    }
}

#[test]
fn linked_results_are_written_through_and_previous_keeps_the_old_content() {
    let home = graded_class();
    let (grades, junit) = (home.read("results/grades.csv"), home.read("results/junit.xml"));
    fs::create_dir(home.path("private")).unwrap();
    for name in ["grades.csv", "feedback"] {
        fs::rename(home.path("results").join(name), home.path("private").join(name)).unwrap();
        symlink(format!("../private/{name}"), home.path("results").join(name)).unwrap();
    }
    fs::hard_link(home.path("results/junit.xml"), home.path("private/junit.xml")).unwrap();
    assert_eq!(regrade_with_a_pass(&home).stderr, "");
    assert!(home.read("private/grades.csv").contains("ada,,1,1,1"));
    assert!(home.read("private/feedback/ada.txt").contains("scale: pass"));
    assert!(home.read("private/junit.xml").contains(r#"failures="0""#));
    assert_eq!(home.read("results/previous/grades.csv"), grades);
    assert_eq!(home.read("results/previous/junit.xml"), junit);
    assert_eq!(home.mode("results/previous/grades.csv"), 0o600);
    assert_eq!(home.mode("results/previous/feedback"), 0o700);
}

#[test]
fn a_hard_link_into_previous_is_not_written_through() {
    let home = graded_class();
    let grades = home.read("results/grades.csv");
    fs::create_dir(home.path("results/previous")).unwrap();
    fs::hard_link(home.path("results/grades.csv"), home.path("results/previous/grades.csv"))
        .unwrap();
    regrade_with_a_pass(&home);
    assert_eq!(home.read("results/previous/1/grades.csv"), grades);
}

#[test]
fn the_output_folder_and_its_files_may_be_dangling_links() {
    let home = graded_class();
    symlink("store/out", home.path("out")).unwrap();
    home.run("grade --out out/").exits(0);
    home.remove("store/out/feedback");
    symlink("../letters", home.path("store/out/feedback")).unwrap();
    home.run("grade --out out").exits(0);
    assert!(home.read("store/letters/ada.txt").starts_with("Feedback for ada"));
}
