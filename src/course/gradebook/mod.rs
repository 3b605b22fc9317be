//! The instructor's own Canvas gradebook or Moodle worksheet, filled in. No other cell changes.
//!
//! A platform's file finds the [`Form`] in the sheet. The filling is the same for every platform.

mod canvas;
mod matching;
mod moodle;
mod points;
mod sheet;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use self::matching::{Match, Submitter};
use self::points::Scale;
use self::sheet::Sheet;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::intake::Platform;
use crate::results::RunResults;

pub const FILE: &str = "gradebook.csv";

pub struct Gradebook {
    sheet: Sheet,
    form: Form,
}

/// Where a platform keeps things in its sheet.
struct Form {
    platform: Platform,
    students: Vec<Student>,
    /// The column of the platform's own ids, which its downloads use.
    id: usize,
    /// Every column that may hold a submitter's id.
    id_columns: Vec<usize>,
    /// The columns that may hold a student's team.
    group_columns: Vec<usize>,
    /// The column to fill.
    grade: usize,
    scale: Scale,
}

/// A student's row.
struct Student {
    row: usize,
    id: String,
    /// Empty where the marking is anonymous.
    name: String,
    /// The platform's reason to leave the grade alone.
    hold: Option<&'static str>,
}

impl Student {
    fn label(&self) -> String {
        if self.name.is_empty() { self.id.clone() } else { format!("{} ({})", self.name, self.id) }
    }

    fn is_same_person(&self, other: &Student) -> bool {
        self.id == other.id && self.name == other.name
    }
}

/// What filling in a gradebook did, and what it left undone. Each list has a line for a person.
#[derive(Default)]
pub struct Outcome {
    /// The title of the column.
    pub column: String,
    pub out_of: f64,
    /// How many cells now hold this run's mark.
    pub marks: usize,
    /// The cells that had another value.
    pub changed: Vec<String>,
    /// Those who have a mark, and a reason not to enter it.
    pub held: Vec<String>,
    /// The students who have more than one row.
    pub repeated: Vec<String>,
    /// The submitters who may be in the gradebook, but in no certain row.
    pub in_doubt: Vec<String>,
    /// The students to whom no submitter was matched.
    pub unmatched: Vec<String>,
    pub not_in_gradebook: Vec<String>,
    pub errors: Vec<String>,
}

impl Gradebook {
    pub fn read(path: &Path, assignment: Option<&str>) -> Result<Gradebook, Error> {
        let bytes = files::read(path, Links::Follow, 64 * MIB)
            .map_err(|cause| Error::unreadable(path, cause))?;
        Gradebook::parse(&bytes, assignment)
            .map_err(|why| Error::Input(format!("{}: {why}", path.display())))
    }

    fn parse(bytes: &[u8], assignment: Option<&str>) -> Result<Gradebook, String> {
        let sheet = Sheet::parse(bytes).map_err(|cause| cause.to_string())?;
        let form = if canvas::is_gradebook(&sheet) {
            canvas::form(&sheet, assignment)?
        } else {
            moodle::form(&sheet).ok_or(
                "it is neither a Canvas gradebook nor a Moodle grading worksheet. \
                 Give the CSV file as it was downloaded",
            )??
        };
        Ok(Gradebook { sheet, form })
    }

    /// A student with no mark here keeps the cell that they had, since a blank would erase a grade.
    pub fn fill(&mut self, run: &RunResults) -> Outcome {
        let Gradebook { sheet, form } = self;
        let mut outcome = Outcome {
            column: sheet.title(form.grade).to_owned(),
            out_of: form.scale.out_of,
            ..Outcome::default()
        };
        let matches = matching::match_all(&submitters(run), form, sheet);
        let mut matched_rows = HashSet::new();
        for (submitter, found) in run.tally.rows.iter().zip(matches) {
            match found {
                Match::NotFound => outcome.not_in_gradebook.push(submitter.label()),
                Match::InDoubt(why) => {
                    outcome.in_doubt.push(format!("{}: {why}", submitter.label()));
                }
                Match::Found(students) => {
                    matched_rows.extend(students.iter().map(|student| student.row));
                    match submitter.points(&run.plan.cases) {
                        Some(_) if run.plan.max_points() == 0.0 => outcome.held.push(format!(
                            "{}: every case has the weight 0, so there is no mark to scale",
                            submitter.label()
                        )),
                        Some(points) => {
                            let mark = form.mark(points, run.plan.max_points());
                            form.enter(mark, &students, sheet, &mut outcome);
                        }
                        None => outcome.errors.push(submitter.label()),
                    }
                }
            }
        }
        let unmatched = form.students.iter().filter(|student| !matched_rows.contains(&student.row));
        outcome.unmatched = unmatched.map(Student::label).collect();
        outcome
    }

    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        self.sheet.write(to)
    }
}

impl Form {
    /// The suite's points on the gradebook's scale, to two decimals.
    fn mark(&self, points: f64, max_points: f64) -> f64 {
        (points * (self.scale.out_of / max_points) * 100.0).round() / 100.0
    }

    /// Gives one submitter's mark to the students that the submitter stands for.
    fn enter(&self, mark: f64, students: &[&Student], sheet: &mut Sheet, outcome: &mut Outcome) {
        let new = self.scale.decimal.write(mark);
        for student in students {
            let own_rows: Vec<&Student> =
                students.iter().copied().filter(|other| other.is_same_person(student)).collect();
            if own_rows.len() > 1 && own_rows[0].row == student.row {
                outcome.repeated.push(student.label());
            }
            if let Some(why) = own_rows.iter().find_map(|own| self.hold(own, sheet)) {
                outcome.held.push(format!("{}: {why}; the mark would be {new}", student.label()));
                continue;
            }
            outcome.marks += 1;
            let old = sheet.cell(student.row, self.grade);
            if self.scale.decimal.read(old) == Some(mark) {
                continue;
            }
            if !old.is_empty() {
                outcome.changed.push(format!("{}: {old} becomes {new}", student.label()));
            }
            sheet.set(student.row, self.grade, new.clone());
        }
    }

    /// Why a row's grade must stay. A word in it, such as `EX` for excused, is a person's decision.
    fn hold(&self, student: &Student, sheet: &Sheet) -> Option<String> {
        let cell = sheet.cell(student.row, self.grade);
        if cell.contains(char::is_alphabetic) {
            return Some(format!("the cell says {cell}"));
        }
        student.hold.map(str::to_owned)
    }
}

/// A run's submitters, in the order of its tally.
fn submitters(run: &RunResults) -> Vec<Submitter<'_>> {
    let mut platforms = HashMap::new();
    for note in &run.plan.files {
        if let Some(platform) = note.platform {
            platforms.insert(&note.submitter, platform);
        }
    }
    let submitters = run.tally.rows.iter().map(|row| Submitter {
        id: &row.submitter,
        name: row.name.as_deref(),
        platform: platforms.get(&row.submitter).copied(),
    });
    submitters.collect()
}
