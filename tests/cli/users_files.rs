//! An output folder loses nothing that the user put there or edited.

use std::fs;
use std::path::PathBuf;

use crate::support::*;

const INVENTORY: &str = "results/.mutagrade-inventory.json";

fn class() -> Home {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right());
    home.write("submissions/ben/scale.c", wrong());
    home
}

fn graded_class() -> Home {
    let home = class();
    home.run("grade").exits(0);
    home
}

/// Adds a line to a file, and returns all of it.
fn comment_on(home: &Home, name: &str, comment: &str) -> String {
    let edited = format!("{}{comment}\n", home.read(name));
    home.write(name, &edited);
    edited
}

fn contents(home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = files_under(&home.path("results"));
    paths.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[track_caller]
fn assert_rerun_is_quiet(home: &Home) {
    let before = contents(home);
    assert_eq!(home.run("grade").exits(0).stderr, "");
    assert!(before == contents(home), "{:?}", files_under(&home.path("results")));
}

#[test]
fn an_unchanged_rerun_says_nothing_and_leaves_nothing() {
    let home = graded_class();
    assert_rerun_is_quiet(&home);
    home.remove("submissions/ben");
    assert_eq!(home.run("grade").exits(0).stderr, "");
    assert!(!home.path("results/feedback/ben.txt").exists());
    assert!(home.read("results/previous/feedback/ben.txt").contains("wrong"));
    assert!(!home.path("results/kept-1").exists());
    assert_rerun_is_quiet(&home);
}

#[test]
fn foreign_files_survive_grade_and_merge() {
    let in_the_way = ["grades.csv", "results.jsonl", "feedback/ada.txt", "report.html/index.html"];
    let not_in_the_way =
        ["feedback/notes/week1.txt", "gradebook.csv", ".draft/essay", "previous/grades.csv"];
    for command in ["grade --out results", "merge part --out results"] {
        let home = class();
        home.run("grade --shard 1/1 --out part").exits(0);
        for name in in_the_way.iter().chain(&not_in_the_way) {
            home.write(&format!("results/{name}"), name);
        }
        home.run(command)
            .exits(0)
            .says("grades.csv was not written by mutagrade; it is now results/kept-1/grades.csv")
            .says("results/kept-1/results.jsonl")
            .says("results/kept-1/feedback/ada.txt")
            .says("results/kept-1/report.html")
            .says("results/feedback/notes is no part of this run")
            .says("results/gradebook.csv is no part of this run");
        for name in in_the_way {
            assert_eq!(home.read(&format!("results/kept-1/{name}")), name);
        }
        for name in not_in_the_way {
            assert_eq!(home.read(&format!("results/{name}")), name);
        }
        assert_eq!(home.verdicts(), "ada:pass ben:wrong");
        assert!(home.read("results/grades.csv").starts_with("submitter,"));
        assert_rerun_is_quiet(&home);
    }
}

#[test]
fn a_file_in_the_place_of_a_folder_is_kept() {
    let home = class();
    for name in ["feedback", "previous", "kept-1", ".mutagrade-inventory.json"] {
        home.write(&format!("results/{name}"), name);
    }
    home.run("grade").exits(0).says("results/kept-2/feedback");
    home.run("grade submissions/ada").exits(0).says("results/kept-3/previous");
    for name in ["kept-1", "kept-2/feedback", "kept-2/.mutagrade-inventory.json", "kept-3/previous"]
    {
        assert!(name.ends_with(&home.read(&format!("results/{name}"))));
    }
}

#[test]
fn comments_survive_every_rerun() {
    let home = graded_class();
    let fresh = home.read("results/feedback/ben.txt");
    let first = comment_on(&home, "results/feedback/ben.txt", "See me.");
    home.run("grade").exits(0).says("was edited").says("results/kept-1/feedback/ben.txt");
    assert_eq!(home.read("results/feedback/ben.txt"), fresh);
    assert!(!home.path("results/previous").exists());

    let second = comment_on(&home, "results/feedback/ben.txt", "Better.");
    home.write("submissions/ben/scale.c", right());
    home.run("grade").exits(0).says("results/kept-2/feedback/ben.txt");

    let third = comment_on(&home, "results/feedback/ben.txt", "Dropped the course.");
    home.remove("submissions/ben");
    home.run("grade").exits(0).says("results/feedback/ben.txt is no part of this run");
    assert_eq!(home.read("results/kept-1/feedback/ben.txt"), first);
    assert_eq!(home.read("results/kept-2/feedback/ben.txt"), second);
    assert_eq!(home.read("results/feedback/ben.txt"), third);
    assert_rerun_is_quiet(&home);
}

#[test]
fn the_users_files_in_previous_move_on_and_are_named() {
    let home = graded_class();
    home.write("results/previous/grades.csv", "last year");
    home.run("grade submissions/ada").exits(0).says("it is now results/previous/1/grades.csv");
    let edited = comment_on(&home, "results/previous/feedback/ben.txt", "Appealed.");
    let ran = home.run("grade submissions/ben").exits(0);
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    ran.says("results/previous/2/feedback/ben.txt");
    assert_eq!(home.read("results/previous/1/grades.csv"), "last year");
    assert_eq!(home.read("results/previous/2/feedback/ben.txt"), edited);
}

#[test]
fn a_run_without_an_inventory_loses_nothing() {
    let home = graded_class();
    home.remove(INVENTORY);
    assert_eq!(home.run("grade").exits(0).stderr, "");
    assert!(!home.path("results/previous").exists());

    home.remove(INVENTORY);
    let edited = comment_on(&home, "results/feedback/ben.txt", "See me.");
    home.write("results/feedback/all.txt", "Well done.");
    home.run("grade").exits(0).says("results/previous/feedback/ben.txt");
    assert_eq!(home.read("results/previous/feedback/ben.txt"), edited);
    assert_eq!(home.read("results/feedback/all.txt"), "Well done.");
    assert_rerun_is_quiet(&home);

    home.run("grade submissions/ada").exits(0).says("is now in results/previous/1");
    assert_eq!(home.read("results/previous/1/feedback/ben.txt"), edited);
}

#[test]
fn a_run_that_fails_halfway_loses_nothing_and_the_next_one_mends_it() {
    let home = graded_class();
    let old = home.read("results/results.jsonl");
    let edited = comment_on(&home, "results/feedback/ben.txt", "See me.");
    home.write("submissions/ben/scale.c", right());
    // The summary is among the last to be put in place. By then grades.csv is a file, and no folder.
    home.remove("results/grades.csv");
    home.remove("results/summary.json");
    std::os::unix::fs::symlink("grades.csv/summary", home.path("results/summary.json")).unwrap();
    home.run("grade").exits(3).says("summary.json").says("results/kept-1/feedback/ben.txt");
    assert_eq!(home.read("results/results.jsonl"), old);
    assert_eq!(home.read("results/kept-1/feedback/ben.txt"), edited);

    home.remove("results/summary.json");
    home.write("results/.mutagrade-draft-0123456789ab/grades.csv", "of a killed run");
    home.write("submissions/cleo/scale.c", right());
    assert_eq!(home.run("grade").exits(0).stderr, "");
    assert_eq!(home.read("results/previous/results.jsonl"), old);
    for litter in ["kept-2", "previous/1", ".mutagrade-draft-0123456789ab"] {
        assert!(!home.path("results").join(litter).exists(), "{litter}");
    }
}

#[test]
fn submissions_in_the_place_of_the_code_folder_are_left_alone() {
    let home = Home::scale();
    home.write("code/scale/ada/scale.py", RIGHT_PY);
    home.write("code/scale/ben/scale.py", WRONG_PY);
    for input in ["code/scale", "code/scale/ada"] {
        home.run(&format!("grade {input} --out .")).exits(0).says("code is not written");
        assert_eq!(files_under(&home.path("code")).len(), 2);
    }
    home.run("grade code/scale").exits(0);
    home.run("grade results/code/scale/ada").exits(0).says("code is not written");
    assert_eq!(home.read("results/code/scale/ada/scale.py"), RIGHT_PY);
}

#[test]
fn a_file_that_a_run_would_have_written_alike_stays_the_users() {
    let home = class();
    home.write("mine/scale/ben/scale.c", wrong());
    fs::create_dir(home.path("results")).unwrap();
    std::os::unix::fs::symlink("../mine", home.path("results/code")).unwrap();
    home.run("grade").exits(0);
    home.remove("submissions/ben");
    home.run("grade").exits(0);
    assert_eq!(files_under(&home.path("mine")), [home.path("mine/scale/ben/scale.c")]);
}
