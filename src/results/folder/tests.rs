//! Runs of made-up files, published one over another in a temporary folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;

use tempfile::TempDir;

use super::names::INVENTORY;
use super::{FEEDBACK, Folder, RESULTS, SUMMARY, scoring_of};
use crate::digest;
use crate::error::Error;
use crate::results::scoring::Scoring;

const GRADES: &str = "grades.csv";
const ADA: &str = "feedback/ada.txt";
const USUAL_NAMES: [&str; 4] = [RESULTS, SUMMARY, GRADES, FEEDBACK];
const OLD_SUMMARY: &str = r#"{"suite_sha256": "old", "submitters": [{"submitter": "ada"}]}"#;
const NO_NOTES: [&str; 0] = [];

struct TestFolder(TempDir);

impl TestFolder {
    fn new() -> TestFolder {
        TestFolder(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Publishes a run whose files all have this content, and returns the notes, with short paths.
    fn publish(&self, content: &str, names: &[&str]) -> Vec<String> {
        let mut folder = Folder::claim(self.0.path(), || {}).unwrap();
        let scoring = Scoring::of_suite(content.to_owned());
        let published = folder.publish(&scoring, &USUAL_NAMES, |draft| {
            for name in names {
                match name.split_once('/') {
                    Some((subfolder, name)) => {
                        draft.write_in(subfolder, name, content.as_bytes())?
                    }
                    None => draft.write(name, |file| file.write_all(content.as_bytes()))?,
                }
            }
            Ok(())
        });
        published.unwrap();
        let prefix = format!("{}/", self.0.path().display());
        folder.notes().iter().map(|note| note.replace(&prefix, "")).collect()
    }

    /// Leaves the inventory as a run does that is killed while it installs files with this content.
    fn interrupt(&self, content: &str, names: &[&str]) {
        let mut inventory: serde_json::Value = serde_json::from_str(&self.read(INVENTORY)).unwrap();
        for name in names {
            inventory["pending"][name] = digest::sha256(content.as_bytes()).into();
        }
        self.write(INVENTORY, &inventory.to_string());
    }

    fn scored_suite(&self, subfolder: &str) -> Option<String> {
        scoring_of(&self.path(subfolder)).map(|scoring| scoring.suite_sha256().to_owned())
    }
}

#[test]
fn every_replaced_run_is_kept_with_its_scoring() {
    let out = TestFolder::new();
    for content in ["1", "2", "3", "4"] {
        assert_eq!(out.publish(content, &[RESULTS, ADA]), NO_NOTES);
    }
    for (folder, content) in
        [(".", "4"), ("previous", "3"), ("previous/2", "2"), ("previous/1", "1")]
    {
        assert_eq!(out.read(&format!("{folder}/{RESULTS}")), content);
        assert_eq!(out.read(&format!("{folder}/{ADA}")), content);
        assert_eq!(out.scored_suite(folder).as_deref(), Some(content));
    }
    assert!(!out.has("kept-1") && !out.has("previous/3"));
}

#[test]
fn the_same_run_again_touches_nothing() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS, GRADES]);
    let inode = out.path(GRADES).metadata().unwrap().ino();
    assert_eq!(out.publish("1", &[RESULTS, GRADES]), NO_NOTES);
    assert_eq!(out.path(GRADES).metadata().unwrap().ino(), inode);
    assert!(!out.has("previous"));
}

#[test]
fn a_file_that_the_new_run_lacks_goes_to_previous() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS, "unusual.txt"]);
    assert_eq!(out.publish("1", &[RESULTS]), NO_NOTES);
    assert!(!out.has("unusual.txt"));
    assert_eq!(out.read("previous/unusual.txt"), "1");
    out.publish("2", &[RESULTS]);
    assert!(out.has("previous/1/unusual.txt") && !out.has("previous/unusual.txt"));
}

#[test]
fn an_edited_file_is_kept_as_private_as_it_was() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS, ADA]);
    out.write(ADA, "mine");
    fs::set_permissions(out.path(ADA), Permissions::from_mode(0o640)).unwrap();
    let notes = out.publish("1", &[RESULTS, ADA]);
    assert_eq!(notes, ["feedback/ada.txt was edited; your version is now kept-1/feedback/ada.txt"]);
    assert_eq!(out.read("kept-1/feedback/ada.txt"), "mine");
    assert_eq!(out.read(ADA), "1");
    for name in [ADA, "kept-1/feedback/ada.txt"] {
        assert_eq!(out.path(name).metadata().unwrap().mode() & 0o777, 0o640);
    }
    assert!(!out.has("previous"));
}

#[test]
fn whatever_is_in_the_way_is_kept_in_one_new_folder() {
    let out = TestFolder::new();
    out.write("kept-1/older", "mine");
    out.write("feedback", "a file");
    out.write("grades.csv/inner", "in a folder");
    out.write(RESULTS, "not a run's");
    out.write(INVENTORY, "damaged");
    let wanted = [
        "feedback was not written by mutagrade; it is now kept-2/feedback",
        "grades.csv was not written by mutagrade; it is now kept-2/grades.csv",
        "results.jsonl was not written by mutagrade; it is now kept-2/results.jsonl",
        ".mutagrade-inventory.json could not be read; it is now kept-2/.mutagrade-inventory.json",
    ];
    assert_eq!(out.publish("1", &[RESULTS, GRADES, ADA]), wanted);
    assert_eq!(out.read("kept-2/feedback"), "a file");
    assert_eq!(out.read("kept-2/grades.csv/inner"), "in a folder");
    assert_eq!(out.read("kept-2/results.jsonl"), "not a run's");
    assert!(!out.has("previous"));
}

#[test]
fn a_file_named_previous_makes_way_for_the_folder() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS]);
    out.write("previous", "mine");
    let notes = out.publish("2", &[RESULTS]);
    assert_eq!(notes, ["previous was not written by mutagrade; it is now kept-1/previous"]);
    assert_eq!(out.read("previous/results.jsonl"), "1");
}

#[test]
fn the_user_is_told_once_of_a_file_that_could_pass_for_the_runs() {
    let out = TestFolder::new();
    out.write(GRADES, "mine");
    out.write("notes.txt", "mine");
    let notes = out.publish("1", &[RESULTS]);
    assert_eq!(notes, ["grades.csv is no part of this run, and is left where it is"]);
    assert_eq!(out.publish("2", &[RESULTS]), NO_NOTES);
    assert_eq!([out.read(GRADES), out.read("notes.txt")], ["mine", "mine"]);
    assert!(!out.has("previous/grades.csv"));
}

#[test]
fn a_link_is_written_through_and_never_removed() {
    let out = TestFolder::new();
    symlink("shared.csv", out.path(GRADES)).unwrap();
    assert_eq!(out.publish("1", &[RESULTS, GRADES]), NO_NOTES);
    assert_eq!(out.read("shared.csv"), "1");
    out.publish("2", &[RESULTS]);
    assert!(out.path(GRADES).is_symlink());
}

#[test]
fn the_users_files_in_previous_are_followed_or_left() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS]);
    out.publish("2", &[RESULTS, "unusual.txt"]);
    for name in [RESULTS, GRADES, "unusual.txt", "notes.txt"] {
        out.write(&format!("previous/{name}"), "mine");
    }
    let wanted = [
        "previous/grades.csv was not written by mutagrade; it is now previous/1/grades.csv",
        "previous/results.jsonl was edited; your version is now previous/1/results.jsonl",
        "previous/unusual.txt was not written by mutagrade; it is now previous/1/unusual.txt",
    ];
    assert_eq!(out.publish("3", &[RESULTS]), wanted);
    assert_eq!(out.read("previous/notes.txt"), "mine");
}

#[test]
fn a_run_without_an_inventory_is_known_by_its_summary() {
    let out = TestFolder::new();
    out.write(SUMMARY, OLD_SUMMARY);
    out.write(RESULTS, "1");
    out.write(ADA, "old");
    out.write("feedback/bob.txt", "mine");
    assert_eq!(out.scored_suite(".").as_deref(), Some("old"));
    let wanted = [
        "the earlier run's files, with any changes of yours, are now previous/feedback/ada.txt, \
         previous/summary.json",
        "feedback/bob.txt is no part of this run, and is left where it is",
    ];
    assert_eq!(out.publish("1", &[RESULTS, SUMMARY, ADA]), wanted);
    assert_eq!(out.read("previous/feedback/ada.txt"), "old");
    assert!(!out.has(&format!("previous/{INVENTORY}")));

    let notes = out.publish("2", &[RESULTS, SUMMARY, ADA]);
    assert_eq!(notes, ["the run in previous, with any edits to it, is now in previous/1"]);
}

#[test]
fn the_files_of_a_killed_run_are_not_taken_for_the_users() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS, GRADES]);
    out.write("previous/results.jsonl", "1");
    out.interrupt("2", &[RESULTS, GRADES, "unusual.txt"]);
    out.write(GRADES, "2");
    out.write("unusual.txt", "2");
    assert_eq!(out.publish("3", &[RESULTS, GRADES]), NO_NOTES);
    // The killed run had archived the first, and the mixture of the two is no run.
    assert!(!out.has("previous/1") && !out.has("previous/grades.csv") && !out.has("unusual.txt"));
}

#[test]
fn a_killed_run_that_had_installed_its_results_is_archived() {
    let out = TestFolder::new();
    out.publish("0", &[RESULTS]);
    out.publish("1", &[RESULTS]);
    out.interrupt("2", &[RESULTS]);
    out.write(RESULTS, "2");
    assert_eq!(out.scored_suite("."), None);
    out.publish("3", &[RESULTS]);
    assert_eq!(out.read("previous/results.jsonl"), "2");
}

#[test]
fn a_hard_link_in_previous_keeps_its_content() {
    let out = TestFolder::new();
    out.publish("1", &[GRADES]);
    fs::create_dir(out.path("previous")).unwrap();
    fs::hard_link(out.path(GRADES), out.path("previous/grades.csv")).unwrap();
    out.publish("2", &[GRADES]);
    assert_eq!([out.read(GRADES), out.read("previous/grades.csv")], ["2", "1"]);
}

#[test]
fn a_failed_draft_changes_nothing_and_stale_drafts_are_cleared() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS]);
    out.write(".mutagrade-draft-0123456789ab/left", "by a killed run");
    out.write(".mutagrade-draft-mine/file", "mine");
    let mut folder = Folder::claim(&out.path("."), || {}).unwrap();
    let published = folder.publish(&Scoring::default(), &USUAL_NAMES, |draft| {
        draft.write(RESULTS, |file| file.write_all(b"2"))?;
        Err(io::Error::other("the disk is full"))
    });
    assert!(published.unwrap_err().to_string().contains("the disk is full"));
    assert_eq!(out.read(RESULTS), "1");
    assert!(out.has(".mutagrade-draft-mine/file"));
    assert_eq!(fs::read_dir(out.path(".")).unwrap().count(), 3);
}

#[test]
fn an_inventory_of_a_later_format_is_not_trusted() {
    let out = TestFolder::new();
    out.publish("1", &[RESULTS]);
    out.write(INVENTORY, &out.read(INVENTORY).replace("\"format\": 1", "\"format\": 2"));
    assert_eq!(out.scored_suite("."), None);
}

#[test]
fn a_file_is_no_output_folder() {
    let out = TestFolder::new();
    out.write("file", "");
    let Err(Error::Input(why)) = Folder::claim(&out.path("file"), || {}) else { panic!("claimed") };
    assert!(why.ends_with("file: is a file; give --out a folder"));
}

#[test]
fn a_second_run_waits_for_the_first() {
    let out = TestFolder::new();
    let mut first = Some(Folder::claim(&out.path("."), || panic!("nobody holds it")).unwrap());
    Folder::claim(&out.path("."), || first = None).unwrap();
    assert!(first.is_none());
}
