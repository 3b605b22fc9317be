//! Which participants each folder of a Moodle download stands for.
//!
//! A folder has a name and a number, which are a participant's or a group's. Moodle numbers the two
//! apart, so the number alone does not say whose the work is.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::course::gradebook::form::{Form, Student};
use crate::course::gradebook::ids::{IdColumn, StudentMatch, Submitter};
use crate::course::gradebook::sheet::Sheet;

/// The members of the groups that share one [`plain_name`], by their names in the worksheet.
type AlikeGroups<'a> = BTreeMap<String, Vec<&'a Student>>;

/// A match for each of a download's folders, in their order.
pub fn match_folders<'a>(
    folders: &[Submitter],
    form: &'a Form,
    sheet: &Sheet,
) -> Vec<StudentMatch<'a>> {
    let ids = IdColumn::new(form.id_column, form, sheet);
    let groups = groups_by_plain_name(folders, form, sheet);
    // If no folder is named for a group, and most are named for the participant with their number,
    // then the rest are participants' too, whose names have been respelt.
    let personal_folders = folders.iter().filter(|folder| is_personal(folder, &ids)).count();
    let is_one_folder_each = groups.is_empty() && 2 * personal_folders > folders.len();

    let mut matches = Vec::new();
    for folder in folders {
        if let Some(alike) = groups.get(&plain_folder_name(folder)) {
            matches.push(match_group(alike));
        } else if is_one_folder_each || is_personal(folder, &ids) {
            matches.push(ids.find(folder.id));
        } else {
            matches.push(StudentMatch::InDoubt(
                "no group has this name, and no participant has this name and number. \
                 For teams, give this assignment's worksheet with its group column"
                    .to_owned(),
            ));
        }
    }
    matches
}

/// The worksheet's groups. There are none unless a folder is named for one of them.
fn groups_by_plain_name<'a>(
    folders: &[Submitter],
    form: &'a Form,
    sheet: &Sheet,
) -> HashMap<String, AlikeGroups<'a>> {
    let mut groups: HashMap<String, AlikeGroups> = HashMap::new();
    let Some(column) = group_column(folders, form, sheet) else { return groups };
    for student in &form.students {
        let group = sheet.cell(student.row, column);
        let alike = groups.entry(plain_name(group)).or_default();
        alike.entry(group.to_owned()).or_default().push(student);
    }
    groups
}

/// The first of the columns that may hold groups in which a folder's name is found.
fn group_column(folders: &[Submitter], form: &Form, sheet: &Sheet) -> Option<usize> {
    let folder_names: HashSet<String> = folders.iter().map(plain_folder_name).collect();
    for &column in &form.group_columns {
        for student in &form.students {
            if folder_names.contains(&plain_name(sheet.cell(student.row, column))) {
                return Some(column);
            }
        }
    }
    None
}

fn match_group<'a>(alike: &AlikeGroups<'a>) -> StudentMatch<'a> {
    if alike.len() > 1 {
        let names: Vec<&str> = alike.keys().map(String::as_str).collect();
        return StudentMatch::InDoubt(format!(
            "it could be the group {}. Enter the marks by hand",
            names.join(" or ")
        ));
    }
    StudentMatch::Found(alike.values().flatten().copied().collect())
}

/// Whether a folder has both the number and the name of one participant, and so is no team's.
fn is_personal(folder: &Submitter, ids: &IdColumn) -> bool {
    let folder_name = plain_folder_name(folder);
    ids.students_with(folder.id).iter().any(|student| is_named_for(&folder_name, student))
}

/// Whether a folder's plain name is the student's.
fn is_named_for(folder_name: &str, student: &Student) -> bool {
    // In anonymous marking, each folder has the word that the identifiers start with.
    if folder_name == plain_name(student.id.trim_end_matches(|c: char| c.is_ascii_digit())) {
        return true;
    }
    let name = plain_name(&student.name);
    // Older releases of Moodle give each member of a team a folder, `<group>-<name>`.
    !name.is_empty() && (folder_name == name || folder_name.ends_with(&format!("-{name}")))
}

/// The plain name on a folder. The default group's folder has no number, so its name is its id.
fn plain_folder_name(folder: &Submitter) -> String {
    plain_name(folder.name.unwrap_or(folder.id))
}

/// A person's or a group's name, less all that Moodle drops when it names a folder after it.
fn plain_name(name: &str) -> String {
    let dropped = ['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'];
    let name = name.to_lowercase().replace(dropped, "").replace("amp;", "").replace('_', " ");
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::gradebook::form::Lateness;

    #[test]
    fn a_name_and_its_folder_have_one_plain_name() {
        assert_eq!(plain_name("R&amp;D:  O'Neil"), "rd oneil");
        assert_eq!(plain_name("RD_ONeil"), "rd oneil");
    }

    #[test]
    fn a_folder_is_named_for_a_student_in_three_ways() {
        let id = "Participant 42".to_owned();
        let name = "Ada Lee".to_owned();
        let student = Student { row: 1, id, name, hold: None, lateness: Lateness::OnTime };
        for name in ["ada lee", "red-ada lee", "participant"] {
            assert!(is_named_for(name, &student), "{name}");
        }
        for name in ["red", "nada lee", ""] {
            assert!(!is_named_for(name, &student), "{name}");
        }
    }
}
