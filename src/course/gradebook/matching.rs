//! Which of a gradebook's students each submitter is. Where that is in doubt, no student is chosen.

use std::collections::{BTreeMap, HashMap};

use super::form::Form;
use super::ids::{self, IdColumn, StudentMatch, Submitter};
use super::sheet::Sheet;
use crate::course::platform::Platform;
use crate::course::platforms;
use crate::intake::FileNote;

/// Those who own a run's files, in the order of their ids.
pub fn owners_of(files: &[FileNote]) -> Vec<Submitter<'_>> {
    let mut by_id: BTreeMap<&str, Submitter> = BTreeMap::new();
    for note in files.iter().filter(|note| !note.submitter.is_empty()) {
        let id = note.submitter.as_str();
        let owner = by_id.entry(id).or_insert(Submitter { id, name: None, platform: None });
        owner.name = owner.name.or(note.name.as_deref());
        owner.platform = note.platform.or(owner.platform);
    }
    by_id.into_values().collect()
}

/// A match for each submitter, in their order. `platform` is the one whose gradebook this is.
pub fn match_all<'a>(
    submitters: &[Submitter],
    platform: &dyn Platform,
    form: &'a Form,
    sheet: &Sheet,
) -> Vec<StudentMatch<'a>> {
    let (own, foreign): (Vec<Submitter>, Vec<Submitter>) =
        submitters.iter().partition(|submitter| is_from(submitter, platform));
    let mut own_matches = platform.match_own_submitters(&own, form, sheet).into_iter();
    let columns = likeliest_columns(&foreign, form, sheet);

    let mut matches = Vec::new();
    for submitter in submitters {
        if is_from(submitter, platform) {
            matches.push(own_matches.next().expect("a platform gives each submitter a match"));
        } else if has_portable_id(submitter) {
            matches.push(ids::find_in_columns(submitter.id, &columns));
        } else {
            matches.push(StudentMatch::NotFound);
        }
    }
    doubt_shared_rows(submitters, &mut matches);
    matches
}

/// Whether the submitter's id came from this platform's download.
pub fn is_from(submitter: &Submitter, platform: &dyn Platform) -> bool {
    submitter.platform == Some(platform.platform_name())
}

/// Whether the submitter's id could be in any platform's gradebook, as a folder's name could.
fn has_portable_id(submitter: &Submitter) -> bool {
    match submitter.platform.and_then(platforms::named) {
        Some(platform) => platform.has_portable_ids(),
        None => true,
    }
}

/// The column of ids that holds the most of these submitters, or the columns that tie.
///
/// One column serves everybody, since one person's id in one column may be another's in the next.
fn likeliest_columns<'a>(
    submitters: &[Submitter],
    form: &'a Form,
    sheet: &Sheet,
) -> Vec<IdColumn<'a>> {
    let mut by_count: BTreeMap<usize, Vec<IdColumn>> = BTreeMap::new();
    for &column in &form.id_columns {
        let ids = IdColumn::new(column, form, sheet);
        let count = submitters.iter().filter(|one| !ids.students_with(one.id).is_empty()).count();
        if count > 0 {
            tracing::debug!(column = ids.title, count, "found submitters in a column of ids");
        }
        by_count.entry(count).or_default().push(ids);
    }
    by_count.into_values().next_back().unwrap_or_default()
}

/// Puts in doubt each match with a row that another submitter has too, so neither mark is chosen.
fn doubt_shared_rows(submitters: &[Submitter], matches: &mut [StudentMatch]) {
    let mut ids_by_row: HashMap<usize, Vec<&str>> = HashMap::new();
    for (submitter, found) in submitters.iter().zip(matches.iter()) {
        let StudentMatch::Found(students) = found else { continue };
        for student in students {
            ids_by_row.entry(student.row).or_default().push(submitter.id);
        }
    }
    for found in matches {
        let StudentMatch::Found(students) = found else { continue };
        if let Some(shared) = students.iter().find(|student| ids_by_row[&student.row].len() > 1) {
            *found = StudentMatch::InDoubt(format!(
                "{} has work under each of {}. Keep one, and grade again",
                shared.label(),
                ids_by_row[&shared.row].join(" and ")
            ));
        }
    }
}
