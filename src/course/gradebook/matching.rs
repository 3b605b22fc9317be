//! Which of a gradebook's students each submitter is. Where that is in doubt, it is none of them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::moodle::{is_named_for, plain_name};
use super::sheet::Sheet;
use super::{Form, Student};
use crate::intake::Platform;

pub struct Submitter<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    /// The platform whose download gave the id.
    pub platform: Option<Platform>,
}

impl Submitter<'_> {
    /// The name on a Moodle folder. The default group's folder has no id, so its name is its id.
    fn folder_name(&self) -> &str {
        self.name.unwrap_or(self.id)
    }
}

pub enum Match<'a> {
    /// One student, in each row that they have, or the members of a team.
    Found(Vec<&'a Student>),
    NotFound,
    /// Why no row can be chosen.
    InDoubt(String),
}

/// A match for each submitter, in their order.
pub fn match_all<'a>(submitters: &[Submitter], form: &'a Form, sheet: &Sheet) -> Vec<Match<'a>> {
    let own_ids = IdColumn::of(form.id, form, sheet);
    let teams = Teams::of(submitters, &own_ids, form, sheet);
    let likeliest = likeliest_columns(submitters, form, sheet);
    let mut matches = Vec::new();
    for submitter in submitters {
        matches.push(match (submitter.platform, form.platform) {
            (Some(Platform::Canvas), Platform::Canvas) => own_ids.find(submitter.id),
            (Some(Platform::Moodle), Platform::Moodle) => teams.find(submitter, &own_ids),
            // Moodle's numbers mean nothing on another platform.
            (Some(Platform::Moodle), _) => Match::NotFound,
            _ => find_in_columns(submitter.id, &likeliest),
        });
    }
    doubt_shared_rows(submitters, &mut matches);
    matches
}

/// The students, by what they have in one column of ids.
struct IdColumn<'a> {
    title: String,
    /// The platform's own ids are numbers, however they are spelt. Other ids are text.
    is_numbers: bool,
    students: HashMap<String, Vec<&'a Student>>,
}

impl<'a> IdColumn<'a> {
    fn of(column: usize, form: &'a Form, sheet: &Sheet) -> IdColumn<'a> {
        let is_numbers = column == form.id;
        let mut students: HashMap<String, Vec<&Student>> = HashMap::new();
        for student in &form.students {
            let cell = sheet.cell(student.row, column);
            let mut keys = vec![cell.to_lowercase()];
            if is_numbers {
                keys.extend(number_in(cell).map(|number| number.to_string()));
            }
            keys.dedup();
            for key in keys {
                students.entry(key).or_default().push(student);
            }
        }
        IdColumn { title: sheet.title(column).to_owned(), is_numbers, students }
    }

    fn having(&self, id: &str) -> &[&'a Student] {
        let key = match id.parse::<u128>() {
            Ok(number) if self.is_numbers => number.to_string(),
            _ => id.to_lowercase(),
        };
        self.students.get(&key).map_or(&[], Vec::as_slice)
    }

    fn find(&self, id: &str) -> Match<'a> {
        find_in_columns(id, std::slice::from_ref(self))
    }
}

/// The number in an id such as `Participant 42`, `00042`, or a spreadsheet's `42.0`.
fn number_in(cell: &str) -> Option<u128> {
    let digits = cell.trim_start_matches(|c: char| !c.is_ascii_digit());
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}

/// The column of ids that holds the most submitters, or those that tie. One column serves
/// everybody, since one person's id in one column may be another's in the next.
fn likeliest_columns<'a>(
    submitters: &[Submitter],
    form: &'a Form,
    sheet: &Sheet,
) -> Vec<IdColumn<'a>> {
    let mut by_count: BTreeMap<usize, Vec<IdColumn>> = BTreeMap::new();
    for &column in &form.id_columns {
        let column = IdColumn::of(column, form, sheet);
        let unknown = submitters.iter().filter(|one| one.platform != Some(form.platform));
        let count = unknown.filter(|one| !column.having(one.id).is_empty()).count();
        by_count.entry(count).or_default().push(column);
    }
    by_count.into_values().next_back().unwrap_or_default()
}

fn find_in_columns<'a>(id: &str, columns: &[IdColumn<'a>]) -> Match<'a> {
    let mut students: Vec<&Student> = Vec::new();
    let mut places = Vec::new();
    for column in columns {
        for &student in column.having(id) {
            students.push(student);
            places.push(format!("the {} of {}", column.title, student.label()));
        }
    }
    students.sort_by_key(|student| student.row);
    students.dedup_by_key(|student| student.row);
    let Some(first) = students.first() else { return Match::NotFound };
    if students.iter().all(|student| student.is_same_person(first)) {
        return Match::Found(students);
    }
    Match::InDoubt(format!(
        "that is {}. Correct the gradebook, or enter the mark by hand",
        places.join(" and ")
    ))
}

/// What a Moodle download's folders stand for.
///
/// A folder has a name and a number, which are a participant's or a group's. The two are counted
/// apart, so the number alone does not say whose the work is.
struct Teams<'a> {
    /// The students of each group, by its plain name, and then by its name in the worksheet.
    groups: HashMap<String, BTreeMap<String, Vec<&'a Student>>>,
    /// Most folders are named for the participant with their number, and none for a group. So the
    /// rest are participants' too, whose names have been respelt.
    is_one_folder_each: bool,
}

impl<'a> Teams<'a> {
    fn of(submitters: &[Submitter], ids: &IdColumn, form: &'a Form, sheet: &Sheet) -> Teams<'a> {
        let folders: Vec<&Submitter> =
            submitters.iter().filter(|one| one.platform == Some(Platform::Moodle)).collect();
        let names: HashSet<String> =
            folders.iter().map(|folder| plain_name(folder.folder_name())).collect();
        let group_column = form.group_columns.iter().copied().find(|&column| {
            let mut cells = form.students.iter().map(|student| sheet.cell(student.row, column));
            cells.any(|cell| names.contains(&plain_name(cell)))
        });
        let mut groups: HashMap<String, BTreeMap<String, Vec<&Student>>> = HashMap::new();
        if let Some(column) = group_column {
            for student in &form.students {
                let group = sheet.cell(student.row, column);
                let alike = groups.entry(plain_name(group)).or_default();
                alike.entry(group.to_owned()).or_default().push(student);
            }
        }
        let personal = folders.iter().filter(|folder| is_personal(folder, ids)).count();
        Teams { is_one_folder_each: groups.is_empty() && 2 * personal > folders.len(), groups }
    }

    fn find(&self, folder: &Submitter, ids: &IdColumn<'a>) -> Match<'a> {
        if let Some(alike) = self.groups.get(&plain_name(folder.folder_name())) {
            if alike.len() > 1 {
                let names: Vec<&str> = alike.keys().map(String::as_str).collect();
                return Match::InDoubt(format!(
                    "it could be the group {}. Enter the marks by hand",
                    names.join(" or ")
                ));
            }
            return Match::Found(alike.values().flatten().copied().collect());
        }
        if self.is_one_folder_each || is_personal(folder, ids) {
            return ids.find(folder.id);
        }
        Match::InDoubt(
            "no group has this name, and no participant has this name and number. \
             For teams, give this assignment's worksheet with its group column"
                .to_owned(),
        )
    }
}

fn is_personal(folder: &Submitter, ids: &IdColumn) -> bool {
    ids.having(folder.id).iter().any(|student| is_named_for(folder.folder_name(), student))
}

/// Where two submitters are one student, neither's mark is chosen.
fn doubt_shared_rows(submitters: &[Submitter], matches: &mut [Match]) {
    let mut claims: HashMap<usize, Vec<&str>> = HashMap::new();
    for (submitter, found) in submitters.iter().zip(&*matches) {
        let Match::Found(students) = found else { continue };
        for student in students {
            claims.entry(student.row).or_default().push(submitter.id);
        }
    }
    for found in matches {
        let Match::Found(students) = found else { continue };
        if let Some(shared) = students.iter().find(|student| claims[&student.row].len() > 1) {
            *found = Match::InDoubt(format!(
                "{} has work under each of {}. Keep one, and grade again",
                shared.label(),
                claims[&shared.row].join(" and ")
            ));
        }
    }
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
