//! Whether the folders and files at one level are several people's, or the parts of one's work.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::Entry;
use super::handed_out::given_file;
use super::naming::{self, is_archive, language_of, stem};
use super::selected::{SelectedCases, function_of};
use super::source::Source;
use crate::language::{self, words};

/// The names of folders that are parts of one person's work, and are nobody's name.
const PROJECT_FOLDERS: &str = "backup bin build code data doc docs examples figures homework hw \
    images img include lib notebooks old out reference report scripts source src starter test tests";

/// How many of a level's folders and archives look like someone's own.
///
/// Beside a loose answer, a folder or a tar archive may be a part of that answer. A folder that the
/// answer imports from is one. Of the others, it takes two to make a class.
pub fn count(
    folders: &BTreeMap<String, Vec<Entry>>,
    loose: &[Entry],
    wanted: SelectedCases,
) -> usize {
    let mut answers: Vec<Source> = loose.iter().filter_map(Source::read).collect();
    answers.retain(|source| {
        is_named_for_a_case(source.entry, wanted) || defines_a_function(source, wanted)
    });
    let imported = imported_names(&answers);
    let mut with_work = 0;
    let mut in_doubt = 0;
    let mut without_work = 0;
    for (name, inside) in folders {
        if !could_name_a_person(name, wanted) {
            continue;
        }
        if !inside.iter().any(may_hold_work) {
            without_work += 1;
        } else if answers.is_empty() || inside.iter().any(|entry| is_a_rival(entry, wanted)) {
            with_work += 1;
        } else if !is_imported(name, inside, &imported) {
            in_doubt += 1;
        }
    }
    for entry in loose {
        if !is_archive(&entry.name) || !could_name_a_person(stem(&entry.name), wanted) {
            continue;
        }
        if naming::is_tar(&entry.name) && !answers.is_empty() {
            in_doubt += 1;
        } else {
            with_work += 1;
        }
    }
    // Beside people with work, someone who handed in only a PDF is still someone.
    if with_work > 0 || in_doubt > 1 { with_work + in_doubt + without_work } else { 0 }
}

/// Whether a level's files are such as `ada.c` and `ben.c`: rival answers, named for their owners.
pub fn have_a_file_each(files: &[Entry], wanted: SelectedCases) -> bool {
    let mut sources: Vec<Source> = files.iter().filter_map(Source::read).collect();
    sources.retain(|source| source.language.is_some() && given_file(source, wanted).is_none());
    let (answers, others): (Vec<&Source>, Vec<&Source>) =
        sources.iter().partition(|source| wanted.may_be_answered_by(source));
    let mut answers_by_case: BTreeMap<&str, Vec<&Source>> = BTreeMap::new();
    for &answer in &answers {
        let cases = wanted.cases_of(answer);
        let is_for_no_case = cases.is_empty() && wanted.case_of(&answer.entry.name).is_none();
        // A file that cannot be read has no function to tell its case by.
        if (is_for_no_case && answer.text.is_ok()) || has_no_owners_name(answer, wanted) {
            return false;
        }
        for case in cases.into_iter().chain(wanted.case_of(&answer.entry.name)) {
            answers_by_case.entry(&case.id).or_default().push(answer);
        }
    }
    answers_by_case.values().any(|rivals| are_several_peoples(rivals))
        || are_attempts_without_the_function(&others, &sources, answers.len(), wanted)
}

/// Whether a file's whole name is a case's or a function's.
fn has_no_owners_name(source: &Source, wanted: SelectedCases) -> bool {
    let name = naming::without_copy_mark(stem(&source.entry.name)).to_lowercase();
    wanted.suite.find(&name).is_some()
        || name.starts_with("solve")
        || wanted.cases.iter().any(|case| function_of(case).eq_ignore_ascii_case(&name))
}

/// Whether the answers to one case are more than one person's.
///
/// One person may well have a script and a notebook, so for those their names must tell.
fn are_several_peoples(rivals: &[&Source]) -> bool {
    let paths: BTreeSet<&str> = rivals.iter().map(|rival| rival.entry.name.as_str()).collect();
    if paths.iter().filter(|path| !naming::is_notebook(path)).count() > 1 {
        return true;
    }
    let mut names: BTreeSet<&str> =
        paths.iter().map(|path| naming::without_copy_mark(stem(path))).collect();
    // In a class, the same word may be in every name, as in `ada_hw3`.
    if names.len() <= 2 {
        names.retain(|name| !is_named_as_work(name));
    }
    names.len() > 1
}

/// Whether files that lack the function are a class's attempts, in which it has another name.
///
/// They are if two of them have no tie to any other file. If there are also `answers`, these two
/// could be someone's scratch work, so each must have a function that is named for a case.
fn are_attempts_without_the_function(
    lacking: &[&Source],
    all: &[Source],
    answers: usize,
    wanted: SelectedCases,
) -> bool {
    if wanted.default_case().is_none()
        || lacking.iter().any(|source| has_no_owners_name(source, wanted))
    {
        return false;
    }
    let imported = imported_names(all);
    let mut attempts = BTreeSet::new();
    for source in lacking {
        let name = stem(&source.entry.name);
        let functions = source.functions();
        let is_an_attempt = functions.iter().any(|function| wanted.named_by(function).is_some())
            || (answers == 0 && !functions.is_empty() && !is_named_as_work(name));
        if is_an_attempt && !imported.contains(name) && !naming::is_named_as_an_aside(name) {
            attempts.insert(name);
        }
    }
    attempts.len() > 1
}

fn is_named_as_work(stem: &str) -> bool {
    naming::is_named_as_an_answer(stem) || naming::is_named_as_an_aside(stem)
}

/// Every word by which the sources refer to other files or to their folders.
fn imported_names<'a>(sources: &'a [Source]) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for source in sources {
        if let Some(language) = source.language {
            names.extend(language::of(language).imports(source.text()).into_iter().flat_map(words));
        }
    }
    names
}

/// Whether a folder, or a file in it, has one of the names that are `imported`.
fn is_imported(folder: &str, inside: &[Entry], imported: &BTreeSet<&str>) -> bool {
    imported.contains(folder) || inside.iter().any(|entry| imported.contains(stem(&entry.name)))
}

/// Whether an entry of a folder shows that the folder has an answer of its own.
fn is_a_rival(entry: &Entry, wanted: SelectedCases) -> bool {
    if naming::is_notebook(&entry.name) || naming::is_tar(&entry.name) {
        return false;
    }
    is_archive(&entry.name)
        || Source::read(entry).is_some_and(|source| {
            wanted.may_be_answered_by(&source) || has_no_owners_name(&source, wanted)
        })
}

fn is_named_for_a_case(entry: &Entry, wanted: SelectedCases) -> bool {
    is_code(entry) && wanted.named_by(&entry.name).is_some()
}

fn defines_a_function(source: &Source, wanted: SelectedCases) -> bool {
    wanted.cases.iter().any(|case| source.defines(function_of(case)))
}

fn could_name_a_person(name: &str, wanted: SelectedCases) -> bool {
    let is_project_folder =
        PROJECT_FOLDERS.split_whitespace().any(|folder| folder.eq_ignore_ascii_case(name));
    !is_project_folder && wanted.suite.find(name).is_none()
}

pub fn is_code(entry: &Entry) -> bool {
    language_of(&entry.name).is_some()
}

pub fn may_hold_work(entry: &Entry) -> bool {
    is_code(entry) || is_archive(&entry.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::testing;

    const ANSWER: &str = "import maths.trig, grid\ndef solve(): pass";
    const MISNAMED: &str = "def euler(): pass";
    const HELPER: &str = "def step(): pass";

    fn entries(files: &[(&str, &str)]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for &(path, text) in files {
            let notebook = testing::notebook(&[text]);
            entries.push(testing::file(
                path,
                if naming::is_notebook(path) { &notebook } else { text },
            ));
        }
        entries
    }

    /// How many people there are beside the loose file `mine.py`, which is an answer.
    fn people_beside_an_answer(files: &[(&str, &str)]) -> usize {
        let suite = testing::suite(&["euler"]);
        let mut folders: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        let mut loose = entries(&[("mine.py", ANSWER)]);
        for entry in entries(files) {
            match entry.name.split_once('/') {
                Some((folder, _)) => folders.entry(folder.to_owned()).or_default().push(entry),
                None => loose.push(entry),
            }
        }
        count(&folders, &loose, SelectedCases { suite: &suite, cases: &[&suite.cases[0]] })
    }

    fn is_a_class(files: &[(&str, &str)]) -> bool {
        let suite = testing::suite(&["euler"]);
        have_a_file_each(
            &entries(files),
            SelectedCases { suite: &suite, cases: &[&suite.cases[0]] },
        )
    }

    #[test]
    fn the_parts_of_a_loose_answer_are_no_people() {
        let imported = [("maths/a.py", HELPER), ("mesh/grid.py", HELPER), ("viz/show.py", HELPER)];
        assert_eq!(people_beside_an_answer(&imported), 0);
        assert_eq!(people_beside_an_answer(&[("drafts/a.ipynb", ANSWER)]), 0);
        assert_eq!(people_beside_an_answer(&[("runs.tar.gz", "")]), 0);
    }

    #[test]
    fn a_stray_answer_does_not_make_a_class_one_person() {
        assert_eq!(people_beside_an_answer(&[("maths/a.py", ANSWER)]), 1);
        assert_eq!(people_beside_an_answer(&[("ada/euler.py", HELPER)]), 1);
        assert_eq!(people_beside_an_answer(&[("ada/a.py", MISNAMED), ("ben.tgz", "")]), 2);
    }

    #[test]
    fn files_that_lack_the_function_are_a_class_unless_they_belong_together() {
        assert!(is_a_class(&[("ada.py", MISNAMED), ("ben.py", HELPER)]));
        assert!(is_a_class(&[("ada.py", MISNAMED), ("ben.py", MISNAMED), ("cy.py", ANSWER)]));
        assert!(!is_a_class(&[("mesh.py", HELPER), ("orbit.py", HELPER), ("mine.py", ANSWER)]));
        assert!(!is_a_class(&[("mine.py", "import grid\ndef f(): pass"), ("grid.py", HELPER)]));
        assert!(!is_a_class(&[("hw1.py", MISNAMED), ("scratch.py", MISNAMED)]));
        assert!(!is_a_class(&[("euler.py", MISNAMED), ("mesh.py", HELPER), ("orbit.py", HELPER)]));
    }

    #[test]
    fn a_script_and_a_notebook_are_two_peoples_only_if_their_names_say_so() {
        assert!(is_a_class(&[("ada.py", ANSWER), ("ben.ipynb", ANSWER)]));
        assert!(!is_a_class(&[("mine.py", ANSWER), ("mine.ipynb", ANSWER)]));
        assert!(!is_a_class(&[("mine.py", ANSWER), ("Untitled1.ipynb", ANSWER)]));
    }
}
