//! The instructor's own Canvas gradebook or Moodle worksheet, filled in. No other cell changes.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use super::run::Run;
use super::sheets::number;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

pub const FILE: &str = "gradebook.csv";
const BOM: &str = "\u{feff}";

pub struct Gradebook {
    rows: Vec<Vec<String>>,
    delimiter: u8,
    bom: bool,
    crlf: bool,
    /// The header's row. A spreadsheet may have put a title or a `sep=` line above it.
    head: usize,
    /// The first row that is a student's.
    first: usize,
    /// The columns that may hold a submitter's id, the likeliest first.
    ids: Vec<usize>,
    name: usize,
    grade: usize,
    /// What a full score is worth, as the file spells it.
    out_of: Option<String>,
}

/// Who could not be filled in.
#[derive(Default)]
pub struct Gaps {
    pub submitted_nothing: Vec<String>,
    pub not_in_gradebook: Vec<String>,
    pub errors: Vec<String>,
}

/// A number with a point or a comma before its decimals, and perhaps the other between thousands.
fn amount(cell: &str) -> Option<f64> {
    let (whole, decimals) = cell.trim().rsplit_once(['.', ',']).unwrap_or((cell.trim(), "0"));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}', '\''], "");
    whole.contains(|c: char| c.is_ascii_digit()).then_some(())?;
    format!("{whole}.{decimals}").parse().ok().filter(|amount: &f64| amount.is_finite())
}

impl Gradebook {
    pub fn read(path: &Path, assignment: Option<&str>) -> Result<Gradebook, Error> {
        let bytes = files::read(path, Links::Follow, 64 * MIB)
            .map_err(|cause| Error::unreadable(path, cause))?;
        let fault = |why: String| Error::Input(format!("{}: {why}", path.display()));
        // Line ends inside a quoted cell are part of it, so valid UTF-8 is taken as it is.
        let text =
            str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0') && text.contains('\n'));
        let text = text
            .map_or_else(|| text::decode(&bytes), |text| text.trim_start_matches(BOM).to_owned());
        let is_header = |line: &&str| {
            ["student", "maximum grade"].iter().any(|title| line.to_lowercase().contains(title))
        };
        let header = text
            .lines()
            .take(10)
            .find(is_header)
            .or(text.lines().find(|line| line.len() > 8))
            .unwrap_or_default();
        let delimiter = *b"\t;,"
            .iter()
            .max_by_key(|&&mark| header.bytes().filter(|&byte| byte == mark).count())
            .unwrap_or(&b',');
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let rows = reader.records().map(|row| Ok(row?.iter().map(str::to_owned).collect()));
        let rows: Vec<Vec<String>> =
            rows.collect::<Result<_, csv::Error>>().map_err(|cause| fault(cause.to_string()))?;
        let (bom, crlf) = (encoding_rs::Encoding::for_bom(&bytes).is_some(), text.contains("\r\n"));
        let head = rows
            .iter()
            .position(|row| row.iter().filter(|cell| !cell.trim().is_empty()).count() > 2)
            .unwrap_or(0);
        let mut book = Gradebook {
            rows,
            delimiter,
            bom,
            crlf,
            head,
            first: head + 1,
            ids: Vec::new(),
            name: 0,
            grade: 0,
            out_of: None,
        };
        match book.column("Student").and(book.column("ID")) {
            Some(_) => book.as_canvas(assignment).map_err(fault)?,
            None => book.as_moodle().ok_or_else(|| {
                fault("it is neither a Canvas gradebook nor a Moodle grading worksheet. Give the CSV file as it was downloaded".into())
            })?,
        }
        match book.out_of.as_deref().filter(|points| !points.is_empty() && amount(points).is_none())
        {
            Some(points) => Err(fault(format!(
                "the assignment's points, `{points}`, are not a number; correct them"
            ))),
            None => Ok(book),
        }
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", |cell| cell.trim())
    }

    fn column(&self, title: &str) -> Option<usize> {
        self.rows.get(self.head)?.iter().position(|cell| cell.trim().eq_ignore_ascii_case(title))
    }

    fn as_canvas(&mut self, assignment: Option<&str>) -> Result<(), String> {
        self.ids = ["ID", "SIS User ID", "SIS Login ID"]
            .iter()
            .filter_map(|title| self.column(title))
            .collect();
        self.name = self.column("Student").unwrap_or(0);
        let points_row = (self.first..self.first + 3)
            .find(|&row| self.cell(row, self.name).eq_ignore_ascii_case("Points Possible"));
        let parts = |column: usize| {
            let (title, id) = self.cell(self.head, column).strip_suffix(')')?.rsplit_once(" (")?;
            id.parse::<u64>().is_ok().then_some([self.cell(self.head, column), title, id])
        };
        let all: Vec<usize> =
            (0..self.rows[self.head].len()).filter(|&column| parts(column).is_some()).collect();
        let named = |column: &usize| {
            assignment.is_none_or(|name| {
                parts(*column).iter().flatten().any(|part| part.eq_ignore_ascii_case(name.trim()))
            })
        };
        let [grade] = all.iter().copied().filter(named).collect::<Vec<_>>()[..] else {
            let titles: Vec<&str> =
                all.iter().map(|&column| self.cell(self.head, column)).collect();
            return Err(match titles.is_empty() {
                true => "it has no assignment's column. Create the assignment in Canvas, and export again".to_owned(),
                false => format!("say which column to fill, with --assignment and one of: {}", titles.join("; ")),
            });
        };
        self.out_of = points_row.map(|row| self.cell(row, grade).to_owned());
        (self.grade, self.first) = (grade, points_row.unwrap_or(self.head) + 1);
        Ok(())
    }

    /// Its headers are in the user's language, so where they are not English it goes by the cells:
    /// the maximum grade is one number all the way down, and the grade comes just before it.
    fn as_moodle(&mut self) -> Option<()> {
        let students =
            || (self.first..self.rows.len()).filter(|&row| !self.cell(row, 0).is_empty());
        let is_maximum = |column: &usize| {
            let is_grade = |row| {
                self.cell(row, column - 1).is_empty()
                    || amount(self.cell(row, column - 1)).is_some()
            };
            amount(self.cell(self.first, *column)).is_some()
                && students().all(|row| {
                    self.cell(row, *column) == self.cell(self.first, *column) && is_grade(row)
                })
        };
        students()
            .all(|row| self.cell(row, 0).ends_with(|c: char| c.is_ascii_digit()))
            .then_some(())?;
        let maximum = self
            .column("Maximum Grade")
            .or_else(|| (2..self.rows.get(self.head)?.len()).rfind(is_maximum))?;
        self.out_of = Some(self.cell(self.first, maximum).to_owned());
        self.grade = self.column("Grade").or(maximum.checked_sub(1))?;
        self.ids = [Some(0), self.column("ID number"), self.column("Email address")]
            .into_iter()
            .flatten()
            .collect();
        self.name = self.column("Full name").unwrap_or(0);
        Some(())
    }

    /// The row of a submitter: by an id as it is, or else as a number, as in `Participant 42` or `00042`.
    fn row_of(&self, submitter: &str, column: usize) -> Option<usize> {
        let digits = |cell: &str| {
            cell.trim_end_matches(".0")
                .rsplit(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<u128>()
                .ok()
        };
        let only = |is_theirs: &dyn Fn(&str) -> bool| {
            let mut rows =
                (self.first..self.rows.len()).filter(|&row| is_theirs(self.cell(row, column)));
            rows.next().filter(|_| rows.next().is_none())
        };
        let by_number = || {
            submitter
                .parse()
                .ok()
                .filter(|_| column == self.ids[0])
                .and_then(|id| only(&|cell| digits(cell) == Some(id)))
        };
        only(&|cell| cell.eq_ignore_ascii_case(submitter)).or_else(by_number)
    }

    /// A student with no grade here keeps the cell that they had, since a blank would erase a grade.
    pub fn fill(&mut self, run: &Run) -> Gaps {
        let (mut gaps, mut seen) = (Gaps::default(), HashSet::new());
        let out_of = self
            .out_of
            .as_deref()
            .and_then(amount)
            .filter(|&points| points > 0.0 && run.plan.max_points() > 0.0);
        let scale = out_of.map_or(1.0, |points| points / run.plan.max_points());
        let comma =
            self.out_of.as_ref().is_some_and(|points| points.rfind(',') > points.rfind('.'));
        // One column for everybody, since one person's id in one may be another's in the next.
        let matched = |column: &&usize| {
            run.tally.rows.iter().filter_map(|row| self.row_of(&row.submitter, **column)).count()
        };
        let column = self.ids.iter().rev().max_by_key(matched).copied().unwrap_or(0);
        for student in &run.tally.rows {
            match (
                self.row_of(&student.submitter, column).filter(|&row| seen.insert(row)),
                student.points(&run.plan.cases),
            ) {
                (None, _) => gaps.not_in_gradebook.push(student.label()),
                (_, None) => gaps.errors.push(student.label()),
                (Some(row), Some(points)) => {
                    let (cells, grade) =
                        (&mut self.rows[row], number((points * scale * 100.0).round() / 100.0));
                    cells.resize(cells.len().max(self.grade + 1), String::new());
                    cells[self.grade] = if comma { grade.replace('.', ",") } else { grade };
                }
            }
        }
        let absent = (self.first..self.rows.len())
            .filter(|row| !seen.contains(row) && !self.cell(*row, self.ids[0]).is_empty());
        gaps.submitted_nothing = absent
            .map(|row| format!("{} ({})", self.cell(row, self.name), self.cell(row, self.ids[0])))
            .collect();
        gaps
    }

    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        to.write_all(if self.bom { BOM.as_bytes() } else { b"" })?;
        let ending = if self.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut sheet = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(ending)
            .from_writer(to);
        self.rows.iter().try_for_each(|row| sheet.write_record(row))?;
        sheet.flush()
    }
}
