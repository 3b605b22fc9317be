use crate::support::*;

/// 42 passes, 43 does not, the grader fails on 44, and 46 is in no gradebook.
fn class() -> Home {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\nrust = \"absent\"");
    for (name, id, file, code) in [
        ("oneiljosépepe", 42, "scale.py", RIGHT_PY),
        ("ben", 43, "scale.py", WRONG_PY),
        ("cleo", 44, "scale.rs", "fn solve() {}"),
        ("someone", 46, "scale.py", RIGHT_PY),
    ] {
        home.write(&format!("submissions/{name}_{id}_9{id}_{file}"), code);
    }
    home
}

fn semicolon_gradebook(grades: [&str; 2]) -> String {
    format!(
        "\u{feff}Student;ID;Section;Quiz (7);Lab 3 (8);Final Score\r\n    Points Possible;;;5,00;12,50;(read only)\r\n\
             \"O'Neil; José \"\"Pepe\"\"\";00042;A;1;{};80\r\nBen;43;A;2;{};70\r\nCleo;44;A;3;9;60\r\nDev;45;A;4;8;50\r\n",
        grades[0], grades[1]
    )
}

#[test]
fn a_canvas_gradebook_changes_only_where_there_is_a_grade() {
    let home = class();
    home.write("canvas.csv", semicolon_gradebook(["", "7"]));
    home.run("grade --gradebook canvas.csv")
        .exits(2)
        .says("--assignment and one of: Quiz (7); Lab 3 (8)");
    home.run("grade --gradebook canvas.csv --assignment 8")
        .exits(3)
        .says("Submitted nothing, so left as they were (1):\n  Dev (45)")
        .says("because the grader failed (1):\n  cleo (44)")
        .says("not found in the gradebook (1):\n  someone (46)")
        .says("the upload reverts any mark that was given since this export");
    assert_eq!(home.read("results/gradebook.csv"), semicolon_gradebook(["12,5", "0"]));
    assert_eq!(home.read("canvas.csv"), semicolon_gradebook(["", "7"]));
}

fn worksheet_of_three(header: &str, word: &str, grades: [&str; 3]) -> String {
    let rows =
        (42..).zip(grades).map(|(id, grade)| format!("{word}{id},Ann,sent,{grade},100.00,-,\n"));
    format!("{header}\n{}", rows.collect::<String>())
}

#[test]
fn a_moodle_worksheet_is_filled_in_any_language() {
    let home = class();
    for (header, word) in [
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments",
            "Participant ",
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar",
            "Teilnehmer/in",
        ),
    ] {
        home.write("moodle.csv", worksheet_of_three(header, word, ["", "", "55.00"]));
        home.run("grade --gradebook moodle.csv").exits(3);
        assert_eq!(column(&home, 3), "100|0|55.00");
        let comments = column(&home, 6);
        assert_eq!(comments.matches("[Automatic feedback]").count(), 2, "{comments}");
        assert!(comments.ends_with("</pre>|"), "the grader failed on the last: {comments}");
    }
    home.write("other.csv", "a,b\nc,d\n");
    home.run("grade --gradebook other.csv").exits(2).says("other.csv: it is neither");
}

fn gradebook_under_a_title(grade: &str) -> String {
    format!(
        "Exported on Friday\nStudent,ID,Section,Lab (8)\nPoints Possible,,,10\nAda,42.0,A,{grade}\n"
    )
}

#[test]
fn a_gradebook_that_has_been_through_a_spreadsheet_still_reads() {
    let home = class();
    home.write("canvas.csv", gradebook_under_a_title(""));
    home.run("grade --gradebook canvas.csv").exits(3);
    assert_eq!(home.read("results/gradebook.csv"), gradebook_under_a_title("10"));
}

fn gradebook_with_two_kinds_of_id(a: &str, b: &str) -> String {
    format!(
        "Student,ID,SIS User ID,Lab (8)\nPoints Possible,,,\"1,000.00\"\nAda,77,2001,{a}\nBen,2001,2002,{b}\n"
    )
}

#[test]
fn one_column_of_ids_serves_everybody() {
    let home = Home::scale();
    home.write("submissions/2001/scale.py", RIGHT_PY);
    home.write("submissions/2002/scale.py", WRONG_PY);
    home.write("canvas.csv", gradebook_with_two_kinds_of_id("", ""));
    home.run("grade --gradebook canvas.csv").exits(0);
    assert_eq!(home.read("results/gradebook.csv"), gradebook_with_two_kinds_of_id("1000", "0"));
}

const CANVAS_HEADER: &str = "Student,ID,SIS User ID,Lab (8)\n";

/// Fills in `book` from what is in `submissions/`.
fn fill(home: &Home, book: &str) -> Ran {
    home.write("book.csv", book);
    home.run("grade --gradebook book.csv")
}

/// The filled gradebook's cells in one column, from the header down, with `|` between them.
fn column(home: &Home, at: usize) -> String {
    let book = home.read("results/gradebook.csv");
    let mut reader = csv::Reader::from_reader(book.as_bytes());
    reader.records().map(|row| row.unwrap()[at].to_owned()).collect::<Vec<_>>().join("|")
}

fn handed_in(files: &[(&str, &str)]) -> Home {
    let home = Home::scale();
    files.iter().for_each(|(name, code)| home.write(&format!("submissions/{name}"), code));
    home
}

#[test]
fn the_scale_is_read_wherever_its_row_is_and_is_never_guessed() {
    let home = handed_in(&[("ada_1_9_a.py", RIGHT_PY), ("ben_2_9_a.py", RIGHT_PY)]);
    for (points, mark) in [("12.50", "12.5"), ("1,000", "1000"), ("0.00", "0"), ("12,5", "12,5")] {
        let rows = format!("Ada,1,,\n  Points Possible,,,\"{points}\"\n,,,Muted\nBen,2,,\n");
        fill(&home, &format!("{CANVAS_HEADER}{rows}")).exits(0).says("2 marks out of");
        assert_eq!(column(&home, 3), format!("{mark}|{points}|Muted|{mark}"));
    }
    for (rows, why) in [
        ("Ada,1,,\n", "book.csv: it has no `Points Possible` row"),
        ("Points Possible,,,\nAda,1,,\n", "points are blank"),
        ("Points Possible,,,5\nAda,1,,\nPoints Possible,,,10\n", "both `5` and `10`"),
    ] {
        fill(&home, &format!("{CANVAS_HEADER}{rows}")).exits(2).says(why);
    }
}

#[test]
fn a_suite_that_is_worth_nothing_gives_nobody_a_zero() {
    let home = handed_in(&[("ada_1_9_a.py", RIGHT_PY)]);
    home.write("contracts/scale/contract.toml", format!("weight = 0{SCALE}"));
    fill(&home, &format!("{CANVAS_HEADER}Points Possible,,,5\nAda,1,,\n")).says("the weight 0");
    assert_eq!(column(&home, 3), "5|");
}

#[test]
fn an_excuse_stays_and_each_value_that_changes_is_listed() {
    let home = Home::scale();
    for (id, code) in (1..).zip([WRONG_PY, WRONG_PY, WRONG_PY, RIGHT_PY, RIGHT_PY]) {
        home.write(&format!("submissions/s_{id}_9_a.py"), code);
    }
    let rows = "Points Possible,,,20\nAda,1,,EX\nBen,2,,ex\nCy,3,,15.00\nDi,4,,20.00\nEd,5,,\n";
    fill(&home, &format!("{CANVAS_HEADER}{rows}"))
        .exits(0)
        .says("which changes (1):\n  Cy (3): 15.00 becomes 0\n")
        .says("Ada (1): the cell says EX; the mark would be 0");
    assert_eq!(column(&home, 3), "20|EX|ex|0|20.00|20");
}

#[test]
fn an_id_that_could_be_two_peoples_fills_no_cell() {
    let book = format!("{CANVAS_HEADER}Points Possible,,,10\nAda,77,2001,\nBen,2001,77,\n");
    let home = handed_in(&[("2001/a.py", RIGHT_PY)]);
    fill(&home, &book).exits(0).says("the ID of Ben (2001) and the SIS User ID of Ada (77)");
    assert_eq!(column(&home, 3), "10||");

    // A Canvas download says which kind of id it has.
    let home = handed_in(&[("ben_2001_9_a.py", RIGHT_PY)]);
    fill(&home, &book).exits(0);
    assert_eq!(column(&home, 3), "10||10");
}

#[test]
fn repeated_rows_are_filled_only_if_they_are_one_student() {
    let ids = ["1", "s2", "s4", "S4", "s5"].map(|id| format!("{id}/a.py"));
    let home = handed_in(&ids.each_ref().map(|name| (&**name, RIGHT_PY)));
    let rows = "Points Possible,,,10\nAda,7,1,\nAda,7,1,\nBen,2,s2,\nCy,3,s2,\nDi,4,s4,\n\
                Ed,5,s5,\nEd,5,s5,EX\n";
    fill(&home, &format!("{CANVAS_HEADER}{rows}"))
        .exits(0)
        .says("treated alike (2):\n  Ada (7)\n  Ed (5)")
        .says("not certain whose they are (3)")
        .says("Di (4) has work under each of S4 and s4");
    assert_eq!(column(&home, 3), "10|10|10|||||EX");
}

#[test]
fn a_moodle_teams_mark_goes_to_its_members_and_never_by_its_number() {
    let home = handed_in(&[
        ("Team Kite_2_assignsubmission_file/a.py", RIGHT_PY),
        ("Wrens nest_3_assignsubmission_file/a.py", WRONG_PY),
        ("Default group_assignsubmission_file/a.py", RIGHT_PY),
    ]);
    let groups = ["Team Kite", "Wren's_nest", "Team Kite", "Default group", "Team Idle"];
    let mut rows = String::new();
    for (id, group) in (1..).zip(groups) {
        rows += &format!("Participant {id},Person {id},sent,{group},,50.00\n");
    }
    for header in [
        "Identifier,Full name,Status,Group,Grade,Maximum grade",
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
    ] {
        fill(&home, &format!("{header}\n{rows}")).exits(0);
        assert_eq!(column(&home, 4), "50|0|50|50|");
    }

    let rows: String = (1..=4).map(|id| format!("Participant {id},Person {id},,50.00\n")).collect();
    fill(&home, &format!("Identifier,Full name,Grade,Maximum grade\n{rows}"))
        .exits(0)
        .says("no mark was filled in")
        .says("Team Kite (2): no group has this name");
    assert_eq!(column(&home, 2), "|||");
}

#[test]
fn a_moodle_participant_is_known_by_name_and_number() {
    let home = handed_in(&[
        ("Ann ONeil_1_assignsubmission_file/a.py", RIGHT_PY),
        ("Zoe Berg_2_assignsubmission_file/a.py", RIGHT_PY),
        ("Participant_3_assignsubmission_file/a.py", RIGHT_PY),
        ("Di Lind_4_assignsubmission_file/a.py", RIGHT_PY),
    ]);
    let book = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed\n\
                Participant 1,Ann O'Neil,Submitted,,10,Yes\n\
                Participant 2,Zoë Berg,Submitted,,10,Yes\n\
                Participant 3,,Draft (not submitted),,10,Yes\n\
                Participant 4,Di Lind,Submitted,8,10,No\n";
    fill(&home, book).exits(0).says("is a draft").says("is locked");
    assert_eq!(column(&home, 3), "10|10||8");
}

#[test]
fn a_scale_of_words_is_refused_with_the_reason() {
    let home = handed_in(&[("ada_1_9_a.py", RIGHT_PY)]);
    fill(&home, "Identifier,Grade,Scale\nParticipant 1,,1\n").exits(2).says("scale of words");
}

#[test]
fn an_export_with_split_names_and_a_periods_totals_is_filled() {
    let home = handed_in(&[("leeada_1_9_a.py", RIGHT_PY)]);
    let book = "LastName,FirstName,ID,Section,Lab (8),Current Score (2026)\n    \
                Points Possible,,,,10.00,(read only)\nLee,Ada,1,A,MARK,50\nRoe,Ben,2,A,,\n";
    fill(&home, &book.replace("MARK", ""))
        .exits(0)
        .says("Submitted nothing, so left as they were (1):\n  Roe, Ben (2)");
    assert_eq!(home.read("results/gradebook.csv"), book.replace("MARK", "10"));
}

#[test]
fn a_canvas_groups_mark_goes_to_the_member_who_stands_for_it() {
    let home = handed_in(&[("team_1_2_91_a.py", RIGHT_PY), ("team_2_3_92_a.py", WRONG_PY)]);
    let rows = "Points Possible,,,10\nAda,1,,\nBen,2,,\nCy,3,,\n";
    let ran = fill(&home, &format!("{CANVAS_HEADER}{rows}"))
        .exits(0)
        .says("another name (2):\n  team_1 (2) is taken for Ben (2)")
        .says("perhaps as members of a group, so left as they were (1):\n  Ada (1)")
        .says("Canvas gives that member's mark to the whole group");
    assert!(!ran.all().contains("Submitted nothing"));
    assert_eq!(column(&home, 3), "10||10|0");
}

#[test]
fn a_moodle_comment_gains_the_feedback_and_a_regrade_replaces_only_that() {
    let ada = "Ada_1_assignsubmission_file/a.py";
    let home = handed_in(&[(ada, WRONG_PY), ("Ben_2_assignsubmission_file/a.py", RIGHT_PY)]);
    let book = "Identifier,Full name,Status,Grade,Maximum grade,Feedback comments\n\
                Participant 1,Ada,Submitted for grading,,10,See me.\n\
                Participant 2,Ben,Draft (not submitted),,10,Hand it in.\n";
    fill(&home, book)
        .exits(0)
        .says("The feedback is under Feedback comments")
        .says("A regrade needs a fresh worksheet");
    let comments = column(&home, 5);
    let start = "See me.<pre>[Automatic feedback]\nFeedback for Ada (1)\nTotal: 0 of 1\n";
    assert!(comments.starts_with(start) && comments.ends_with("</pre>|Hand it in."), "{comments}");

    home.write(&format!("submissions/{ada}"), RIGHT_PY);
    fill(&home, &home.read("results/gradebook.csv")).exits(0);
    let comments = column(&home, 5);
    assert!(comments.starts_with(&start.replace("0 of 1", "1 of 1")), "{comments}");
    assert_eq!(comments.matches("Total:").count(), 1, "{comments}");

    let edited = home.read("results/gradebook.csv").replace("Total:", "Well done. Total:");
    fill(&home, &edited).exits(0).says("which a person has edited (1):\n  Ada (Participant 1)");
    assert_eq!(home.read("results/gradebook.csv"), edited);
}
