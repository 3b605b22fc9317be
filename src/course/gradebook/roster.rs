//! A gradebook's students, with the submitter whose mark each of them gets.

use std::collections::HashMap;

use super::form::Student;
use super::ids::{self, StudentMatch, Submitter};

/// One of a gradebook's students.
#[derive(Clone, Debug)]
pub struct Enrolled {
    /// The platform's id. That of `Participant 8` is `8`.
    pub id: String,
    /// Empty where the marking is anonymous.
    pub name: String,
    /// The id of the submitter whose mark the student gets, if there is one.
    pub submitter: Option<String>,
    /// Whether other students get that mark too.
    pub is_in_a_team: bool,
}

/// `matches` has a match for each submitter.
pub fn of(
    students: &[Student],
    submitters: &[Submitter],
    matches: &[StudentMatch],
) -> Vec<Enrolled> {
    let mut by_row = HashMap::new();
    for student in students {
        let id = ids::number_in(&student.id).map_or(student.id.clone(), |it| it.to_string());
        let name = student.name.clone();
        by_row.insert(student.row, Enrolled { id, name, submitter: None, is_in_a_team: false });
    }
    for (submitter, found) in submitters.iter().zip(matches) {
        let StudentMatch::Found(members) = found else { continue };
        for member in members {
            by_row.entry(member.row).and_modify(|enrolled| {
                enrolled.submitter = Some(submitter.id.to_owned());
                enrolled.is_in_a_team = members.iter().any(|other| !other.is_same_person(member));
            });
        }
    }
    students.iter().filter_map(|student| by_row.remove(&student.row)).collect()
}
