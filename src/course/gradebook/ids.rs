//! Looking a submitter's id up in a gradebook's columns of ids.

use std::collections::HashMap;

use super::form::{Form, Student};
use super::sheet::Sheet;

/// Someone whose work was graded, and who is to be found in the gradebook.
#[derive(Clone, Copy)]
pub struct Submitter<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    /// The name of the platform whose download gave the id.
    pub platform: Option<&'static str>,
}

impl Submitter<'_> {
    /// How the submitter is named to the user.
    pub fn label(&self) -> String {
        match self.name {
            Some(name) => format!("{name} ({})", self.id),
            None => self.id.to_owned(),
        }
    }
}

/// Which of the gradebook's students a submitter is.
pub enum StudentMatch<'a> {
    /// One student, in each row that they have, or the members of a team.
    Found(Vec<&'a Student>),
    NotFound,
    /// No row can be chosen, for this reason.
    InDoubt(String),
}

/// The students, by what they have in one column of ids.
pub struct IdColumn<'a> {
    pub title: String,
    /// The platform's own ids are numbers, however they are spelt. Other ids are text.
    is_numbers: bool,
    /// The keys are each cell in lower case and, in a column of numbers, its number.
    students: HashMap<String, Vec<&'a Student>>,
}

impl<'a> IdColumn<'a> {
    pub fn new(column: usize, form: &'a Form, sheet: &Sheet) -> IdColumn<'a> {
        let is_numbers = column == form.id_column;
        let mut students: HashMap<String, Vec<&Student>> = HashMap::new();
        for student in &form.students {
            let cell = sheet.cell(student.row, column).to_lowercase();
            if is_numbers
                && let Some(number) = number_in(&cell)
                && number.to_string() != cell
            {
                students.entry(number.to_string()).or_default().push(student);
            }
            students.entry(cell).or_default().push(student);
        }
        IdColumn { title: sheet.title(column).to_owned(), is_numbers, students }
    }

    /// The rows that have `id` in this column.
    pub fn students_with(&self, id: &str) -> &[&'a Student] {
        let key = match id.parse::<u128>() {
            Ok(number) if self.is_numbers => number.to_string(),
            _ => id.to_lowercase(),
        };
        match self.students.get(&key) {
            Some(students) => students,
            None => &[],
        }
    }

    /// The one person who has `id` in this column.
    pub fn find(&self, id: &str) -> StudentMatch<'a> {
        find_in_columns(id, std::slice::from_ref(self))
    }
}

/// The one person who has `id` in any of the columns. If several people do, the match is in doubt.
pub fn find_in_columns<'a>(id: &str, columns: &[IdColumn<'a>]) -> StudentMatch<'a> {
    let mut students: Vec<&Student> = Vec::new();
    let mut places = Vec::new();
    for column in columns {
        for &student in column.students_with(id) {
            students.push(student);
            places.push(format!("the {} of {}", column.title, student.label()));
        }
    }
    students.sort_by_key(|student| student.row);
    students.dedup_by_key(|student| student.row);
    let Some(first) = students.first() else { return StudentMatch::NotFound };
    if students.iter().all(|student| student.is_same_person(first)) {
        return StudentMatch::Found(students);
    }
    StudentMatch::InDoubt(format!(
        "that is {}. Correct the gradebook, or enter the mark by hand",
        places.join(" and ")
    ))
}

/// The number in an id such as `Participant 42`, `00042`, or a spreadsheet's `42.0`.
pub fn number_in(cell: &str) -> Option<u128> {
    let digits = cell.trim_start_matches(|c: char| !c.is_ascii_digit());
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::number_in;

    #[test]
    fn an_id_is_a_number_only_if_all_of_its_digits_are_that_number() {
        for cell in ["42", "00042", "42.0", "Participant 42", "Teilnehmer/in42"] {
            assert_eq!(number_in(cell), Some(42), "{cell}");
        }
        for cell in ["1,042", "1.23E+42", "7-42", ""] {
            assert_eq!(number_in(cell), None, "{cell}");
        }
    }
}
