//! `grade --adjust`, `to-adjust.csv` and `late_penalty`.

use serde_json::json;

use crate::support::*;

const RAISES_PY: &str = "def solve(x, n):\n    return [][n]\n";

/// A Canvas download: ada passes but is late, ben and cleo make one mistake, and dev another.
fn class() -> Home {
    let home = Home::scale();
    home.write("submissions/lovelaceada_LATE_1_10_scale.py", RIGHT_PY);
    home.write("submissions/okriben_2_11_scale.py", WRONG_PY);
    home.write("submissions/wucleo_3_12_scale.py", WRONG_PY);
    home.write("submissions/raodev_4_13_scale.py", RAISES_PY);
    home.write("submissions/lieli_5_14_report.pdf", "%PDF");
    home
}

fn points(home: &Home) -> Vec<f64> {
    let summary = home.json("results/summary.json");
    let mut submitters = list(&summary["submitters"]).to_vec();
    submitters.sort_by_key(|submitter| text(&submitter["submitter"]).to_owned());
    submitters.iter().map(|submitter| submitter["points"].as_f64().unwrap()).collect()
}

fn sheet_rows(home: &Home) -> Vec<Vec<String>> {
    let sheet = home.read("results/to-adjust.csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_ready_sheet_is_filled_in_once_and_holds_through_every_regrade() {
    let home = class();
    home.run("grade").exits(0).says("Needs a person (1)");
    let mut rows = sheet_rows(&home);
    let counts: Vec<&str> = rows.iter().map(|row| row[6].as_str()).collect();
    assert_eq!(counts, ["count", "2", "1", "1"]);
    assert_eq!(rows[1][7], "okriben (2); wucleo (3)");
    assert!(rows[2][8].contains("IndexError") && rows[3][8].contains("report.pdf"), "{rows:?}");
    assert!(!home.run("grade --adjust results/to-adjust.csv").exits(0).all().contains("Adjusted"));

    rows[1][3] = "50%".to_owned();
    rows[1][5] = "-50%, for the \"sign\".\nSee me".to_owned();
    rows[3][3] = "0,25".to_owned();
    let mut saved = csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new());
    for row in &rows {
        saved.write_record(row).unwrap();
    }
    home.write("results/to-adjust.csv", saved.into_inner().unwrap());
    for _ in 0..2 {
        let ran = home.run("grade --adjust results/to-adjust.csv").exits(0).says("Adjusted (3)");
        assert!(!ran.all().contains("Needs a person"));
        assert_eq!(points(&home), [1.0, 0.5, 0.5, 0.0, 0.25]);
        assert!(
            home.read("results/feedback/3.txt").contains(": -50%, for the \"sign\".\n  See me")
        );
        assert!(sheet_rows(&home)[1][5].starts_with("'-50%"));
    }

    home.run("grade").exits(0).says("had decisions in it, and this run applies none");
    home.run("compare results/previous results").says("it is no longer adjusted");
    home.run("grade --adjust results/previous/to-adjust.csv").exits(0);
    assert_eq!(points(&home), [1.0, 0.5, 0.5, 0.0, 0.25]);
}

#[test]
fn every_output_shows_what_was_adjusted_and_the_verdict_stays() {
    let home = class();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.1");
    home.write(
        "canvas.csv",
        "Student,ID,Section,Lab (8)\nPoints Possible,,,20\nAda,1,A,\nBen,2,A,\n",
    );
    home.write("sheet.csv", "comment,score,submitter\n<b>Close</b>,0.75,\"Ben Okri\"\n");
    let given = "scale: 0 becomes 0.75 (the instructor gives 75%)";
    let late = "1 becomes 0.9 (1 day late, at 10% a day)";
    home.run("grade --adjust sheet.csv --gradebook canvas.csv")
        .exits(0)
        .says(given)
        .says(late)
        .says("0.75 of 1")
        .says("applies on top")
        .says("counts as one day");
    assert_eq!(points(&home), [0.9, 0.75, 0.0, 0.0, 0.0]);
    let ben = home.record("2", "scale");
    assert_eq!((&ben["verdict"], &ben["score"]), (&json!("wrong"), &json!(0.0)));
    assert_eq!(ben["adjustment"]["score"], 0.75);
    assert!(home.read("results/gradebook.csv").ends_with("Ada,1,A,18\nBen,2,A,15\n"));
    let grades = home.read("results/grades.csv");
    assert!(grades.contains(given) && grades.contains(late), "{grades}");
    let feedback = home.read("results/feedback/2.txt");
    for part in ["Total: 0.75 of 1", given, "says: <b>Close</b>", "wrong, 0.75 of 1 (adjusted)"] {
        assert!(feedback.contains(part), "{feedback}");
    }
    assert!(home.read("results/junit.xml").contains("&lt;b&gt;Close"));
    assert!(!home.read("results/feedback/3.txt").contains("Close"));
}

#[test]
fn moodles_worksheet_gives_the_days_and_an_extension_overrules_it() {
    let home = Home::scale();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.1");
    let mut worksheet =
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\n".to_owned();
    for (id, name) in [(1, "Ada Lovelace"), (2, "Ben Okri")] {
        home.write(&format!("submissions/{name}_{id}_assignsubmission_file/scale.py"), RIGHT_PY);
        let status = "Submitted for grading - 2 days 3 hours late";
        worksheet += &format!("Participant {id},{name},{status},,100.00,Yes\n");
    }
    home.write("moodle.csv", worksheet);
    home.write("sheet.csv", "submitter,days_late,comment\n\"Okri, Ben\",0,Extension granted\n");
    home.run("grade --gradebook moodle.csv --adjust sheet.csv")
        .exits(0)
        .says("counts the work as on time, and not 3 days late");
    assert_eq!(points(&home), [0.7, 1.0]);
    assert_eq!(home.record("1", "scale")["late"], true);
    home.run("grade --adjust sheet.csv").exits(0).says("shows nobody as late");
}

#[test]
fn each_faulty_row_is_named_before_anything_is_graded() {
    let home = class();
    home.add_scale("other");
    home.write(
        "sheet.csv",
        "submitter,mistake,case,score,days_late\n99,,scale,1,\n2,,,1,\n\n2,,scael,1,\n2,,scale,75,\n\
         2,broken,scale,1,\n,broken,,,2\n3,,scale,1,\nCleo Wu,,Scale,0,\n,,scale,1,\n",
    );
    home.run("grade --adjust sheet.csv")
        .exits(2)
        .says("sheet.csv:2: nobody who handed in work is `99`")
        .says("sheet.csv:3: a score needs a `case`")
        .says("sheet.csv:5: there is no case `scael`; the nearest is `scale`")
        .says("sheet.csv:6: the score `75` is not a share")
        .says("sheet.csv:7: the row names both")
        .says("sheet.csv:8: a mistake cannot be late")
        .says("sheet.csv:10: line 9 gives the same work another score")
        .says("sheet.csv:11: the row names no submitter");
    assert!(!home.path("results").exists());
    home.write("grader.toml", "[scoring]\nlate_penalty = 10");
    home.run("grade").exits(2).says("grader.toml:2: `late_penalty` must be a share from 0 to 1");
}

#[test]
fn one_sheet_serves_a_term_and_a_mistake_that_nobody_makes_is_listed() {
    let home = class();
    home.add_scale("other");
    home.write("sheet.csv", "submitter,mistake,case,score\n99,,other,1\n,0123abcd,scale,1\n");
    let ran = home
        .run("grade --case scale --adjust sheet.csv")
        .exits(0)
        .says("left 1 row aside")
        .says("warning: nobody makes the mistake `0123abcd`");
    assert_eq!(ran.all().matches("nobody makes").count(), 1);
    let summary = home.json("results/summary.json");
    assert!(text(&summary["needs_a_person"][0]["why"]).contains("0123abcd"));
    let sheet = home.read("results/to-adjust.csv");
    assert!(sheet.contains("\n99,,other,1,") && sheet.contains("\n,0123abcd,scale,1,"), "{sheet}");
    assert_eq!(sheet.lines().filter(|line| line.contains("0123abcd")).count(), 1, "{sheet}");
}

#[test]
fn shards_merge_to_the_same_adjusted_results() {
    let home = class();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.5");
    home.run("grade").exits(0);
    let mistake = &sheet_rows(&home)[1][1];
    home.write("sheet.csv", format!("submitter,mistake,score\n,{mistake},0.5\n3,,0.25\n"));
    home.run("grade --adjust sheet.csv").exits(0);
    assert_eq!(points(&home), [0.5, 0.5, 0.25, 0.0, 0.0]);

    home.run("grade --adjust sheet.csv --shard 1/2 --out one").exits(0);
    home.run("grade --shard 2/2 --out two").exits(0);
    home.run("merge one two --out all").exits(2).says("with another --adjust");
    let second = home.run("grade --adjust sheet.csv --shard 2/2 --out two").exits(0);
    assert!(!second.all().contains("nobody makes"));
    home.run("merge one two --out all").exits(0);
    for file in ["results.jsonl", "summary.json", "grades.csv", "to-adjust.csv"] {
        assert_eq!(home.read(&format!("all/{file}")), home.read(&format!("results/{file}")));
    }
}

#[test]
fn a_team_is_never_adjusted_by_a_participants_id_or_name() {
    let home = Home::scale();
    home.write("submissions/Red_7_assignsubmission_file/scale.py", RIGHT_PY);
    home.write("submissions/Blue_8_assignsubmission_file/scale.py", "def solve(x n): pass");
    home.write(
        "moodle.csv",
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n\
         Participant 8,Al One,Submitted,Red,,10\nParticipant 21,Bea Two,Submitted,Red,,10\n\
         Participant 22,Cal Three,Submitted,Blue,,10\n",
    );
    home.write("sheet.csv", "submitter,score\n8,0.5\nAl One,0.5\n21,0.5\n");
    home.run("grade --gradebook moodle.csv --adjust sheet.csv")
        .exits(2)
        .says("`8` is ambiguous: it could be Blue (8) or Al One (8) of Red. Write `Blue (8)` or")
        .says("sheet.csv:3: Al One (8) is in Red, whose mark is shared")
        .says("sheet.csv:4: Bea Two (21) is in Red");
    home.write("sheet.csv", "submitter,score,comment\nBlue (8),0.5,\nCal Three,,Seen\nRed,0.75,\n");
    for sheet in ["sheet.csv", "results/to-adjust.csv"] {
        home.run(&format!("grade --gradebook moodle.csv --adjust {sheet}")).exits(0).says("Seen");
        assert_eq!(points(&home), [0.75, 0.5]);
    }
    assert!(sheet_rows(&home)[1][8].contains("line 1: SyntaxError: invalid syntax"));
}

#[test]
fn work_in_a_later_path_keeps_its_name_and_is_not_late_by_the_worksheet() {
    let home = Home::scale();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.1");
    let mut worksheet = "Identifier,Full name,Status,Grade,Maximum Grade\n".to_owned();
    for (id, name) in [(1, "Ada Lovelace"), (2, "Ben Okri"), (3, "Cleo Wu")] {
        home.write(&format!("moodle/{name}_{id}_assignsubmission_file/scale.py"), RIGHT_PY);
        worksheet += &format!("Participant {id},{name},Submitted - 3 hours late,,10\n");
    }
    home.write("moodle.csv", worksheet);
    home.write("extra/2/scale.py", RIGHT_PY);
    home.write("extra/3/scale.py", RIGHT_PY);
    home.write("sheet.csv", "submitter,comment\nBen Okri,By email\n");
    home.run("grade moodle extra --gradebook moodle.csv --adjust sheet.csv")
        .exits(0)
        .says("Ben Okri (2): taken as on time");
    assert_eq!(points(&home), [0.9, 1.0, 1.0]);
    assert_eq!(home.record("2", "scale")["name"], "Ben Okri");
    home.run("grade extra moodle --gradebook moodle.csv").exits(0);
    assert_eq!(points(&home), [0.9, 0.9, 0.9]);
}

#[test]
fn a_decision_for_every_case_stays_so_in_its_subjects_one_row() {
    let home = class();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.1");
    home.write("sheet.csv", "submitter,score,days_late\n1,,0\n5,0.5,\n");
    for sheet in ["sheet.csv", "results/to-adjust.csv"] {
        home.run(&format!("grade --adjust {sheet}")).exits(0);
        let mut rows = sheet_rows(&home);
        rows.retain(|row| row[0] == "1" || row[0] == "5");
        rows.sort();
        let cases: Vec<&str> = rows.iter().map(|row| row[2].as_str()).collect();
        assert_eq!(cases, ["", "scale"]);
        assert_eq!((&*rows[0][4], &*rows[0][8]), ("0", "1 day late"));
    }
}

#[test]
fn nothing_is_said_of_lateness_in_a_run_of_models() {
    let home = Home::scale();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.1");
    let sample = json!({"task_id": "scale", "language": "python", "completion": RIGHT_PY});
    home.write("samples.jsonl", sample.to_string());
    assert!(!home.run("grade samples.jsonl").exits(0).all().contains("as late"));
}

#[test]
fn the_late_rows_of_a_part_of_the_suite_name_their_cases() {
    let home = class();
    home.write("grader.toml", "[scoring]\nlate_penalty = 0.1");
    home.add_scale("other");
    home.add_scale("third");
    for (command, cases) in
        [("grade --case scale --case other", vec!["other", "scale"]), ("grade", vec![""])]
    {
        home.run(command).exits(0);
        let mut rows = sheet_rows(&home);
        rows.retain(|row| row[8].contains("1 day late"));
        rows.sort();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row[2].as_str())), cases);
    }
}

#[test]
fn one_mistake_in_two_letter_cases_cannot_have_two_scores() {
    let home = class();
    home.write("sheet.csv", "mistake,score\nattempt,0.5\nAttempt,1\n");
    home.run("grade --adjust sheet.csv").exits(2).says("sheet.csv:3: line 2 gives the same work");
}
