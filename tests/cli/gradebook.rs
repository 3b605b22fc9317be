use crate::support::*;

/// 42 passes, 43 does not, the grader fails on 44, and 46 is in no gradebook.
fn class() -> Home {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\nrust = \"absent\"");
    for (id, file, code) in [
        (42, "scale.py", RIGHT_PY),
        (43, "scale.py", WRONG_PY),
        (44, "scale.rs", "fn solve() {}"),
        (46, "scale.py", RIGHT_PY),
    ] {
        home.write(&format!("submissions/someone_{id}_9{id}_{file}"), code);
    }
    home
}

#[test]
fn a_canvas_gradebook_changes_only_where_there_is_a_grade() {
    let home = class();
    let book = |grades: [&str; 2]| {
        format!(
            "\u{feff}Student;ID;Section;Quiz (7);Lab 3 (8);Final Score\r\n    Points Possible;;;5,00;12,50;(read only)\r\n\
             \"O'Neil; José \"\"Pepe\"\"\";00042;A;1;{};80\r\nBen;43;A;2;{};70\r\nCleo;44;A;3;9;60\r\nDev;45;A;4;8;50\r\n",
            grades[0], grades[1]
        )
    };
    home.write("canvas.csv", book(["", "7"]));
    home.run("grade --gradebook canvas.csv")
        .exits(2)
        .says("--assignment and one of: Quiz (7); Lab 3 (8)");
    home.run("grade --gradebook canvas.csv --assignment 8")
        .exits(3)
        .says("Submitted nothing, so left as they were (1):\n  Dev (45)")
        .says("because the grader failed (1):\n  someone (44)")
        .says("not found in the gradebook (1):\n  someone (46)");
    assert_eq!(home.read("results/gradebook.csv"), book(["12,5", "0"]));
    assert_eq!(home.read("canvas.csv"), book(["", "7"]));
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
        let sheet = |grades: [&str; 3]| {
            let rows = (42..)
                .zip(grades)
                .map(|(id, grade)| format!("{word}{id},Ann,sent,{grade},100.00,-,\n"));
            format!("{header}\n{}", rows.collect::<String>())
        };
        home.write("moodle.csv", sheet(["", "", "55.00"]));
        home.run("grade --gradebook moodle.csv").exits(3);
        assert_eq!(home.read("results/gradebook.csv"), sheet(["100", "0", "55.00"]));
    }
    home.write("other.csv", "a,b\nc,d\n");
    home.run("grade --gradebook other.csv").exits(2).says("other.csv: it is neither");
}

#[test]
fn a_gradebook_that_has_been_through_a_spreadsheet_still_reads() {
    let home = class();
    let book = |grade| {
        format!(
            "Exported on Friday\nStudent,ID,Section,Lab (8)\nPoints Possible,,,10\nAda,42.0,A,{grade}\n"
        )
    };
    home.write("canvas.csv", book(""));
    home.run("grade --gradebook canvas.csv").exits(3);
    assert_eq!(home.read("results/gradebook.csv"), book("10"));
}

#[test]
fn one_column_of_ids_serves_everybody() {
    let home = Home::scale();
    home.write("submissions/2001/scale.py", RIGHT_PY);
    home.write("submissions/2002/scale.py", WRONG_PY);
    let book = |a, b| {
        format!(
            "Student,ID,SIS User ID,Lab (8)\nPoints Possible,,,\"1,000.00\"\nAda,77,2001,{a}\nBen,2001,2002,{b}\n"
        )
    };
    home.write("canvas.csv", book("", ""));
    home.run("grade --gradebook canvas.csv").exits(0);
    assert_eq!(home.read("results/gradebook.csv"), book("1000", "0"));
}
