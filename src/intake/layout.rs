//! Which entries are whose: by a platform's names, or by a folder for each submitter.

use std::collections::BTreeMap;

use super::naming::{self, case_named_by, is_zip, language_of};
use super::source::Source;
use super::tree::{self, Content, Entry, Spool};
use super::{Bundle, FileNote, Handling, SelectedCases};
use crate::course::download as platform;

/// Folders that are parts of one person's work, and are nobody's name.
const PROJECT: &str = "backup bin build code data doc docs examples figures homework hw images img include lib old \
    out reference report source src starter test tests";

/// `name` is that of the folder or archive that holds `entries`.
pub fn bundles(
    name: &str,
    entries: Vec<Entry>,
    wanted: SelectedCases,
    spool: &mut Spool,
    notes: &mut Vec<FileNote>,
) -> Vec<Bundle> {
    if let Some(bundles) = platform::bundles(&entries, notes) {
        return bundles;
    }
    let mut level = Level::of(entries);
    if let Some((inner_name, inner)) = level.wrapped(name, wanted, spool) {
        level
            .loose
            .iter()
            .filter(|entry| !is_zip(&entry.name))
            .for_each(|entry| notes.push(unowned(entry)));
        return bundles(&inner_name, inner, wanted, spool, notes);
    }
    let people = level.people(wanted);
    let has_answers =
        level.all().any(|entry| language_of(&entry.name).is_some() && !entry.is_ignored());
    let file_each = level.has_a_file_each(wanted);
    if people == 0 && has_answers && !file_each {
        return vec![level.into_one_bundle(name)];
    }
    // An archive, or a link that is not followed, may stand in place of a submitter's folder.
    let is_someones = |entry: &Entry| match entry.content {
        Content::Ignored(_) => false,
        _ if language_of(&entry.name).is_some() => file_each,
        Content::Unreadable(_) => true,
        _ => is_zip(&entry.name),
    };
    let (own, unclaimed): (Vec<Entry>, Vec<Entry>) = level.loose.into_iter().partition(is_someones);
    notes.extend(unclaimed.iter().map(unowned));
    for entry in own {
        let submitter =
            if is_zip(&entry.name) || file_each { naming::stem(&entry.name) } else { &entry.name };
        level.folders.entry(submitter.to_owned()).or_default().push(entry);
    }
    level
        .folders
        .into_iter()
        .map(|(submitter, files)| Bundle { submitter, files, ..Bundle::default() })
        .collect()
}

/// The note on a file that is outside every submitter's work.
pub fn unowned(entry: &Entry) -> FileNote {
    let (handling, why) = match entry.content {
        Content::Ignored(why) => (Handling::Ignored, why),
        _ if ["readme", "solve.h"]
            .iter()
            .any(|start| naming::base(&entry.name).to_lowercase().starts_with(start)) =>
        {
            (Handling::Ignored, "not an answer")
        }
        _ => (Handling::NeedsAPerson, "it is not clear whose this is"),
    };
    FileNote {
        submitter: String::new(),
        path: entry.name.clone(),
        handling,
        why: why.to_owned(),
        platform: None,
    }
}

/// The entries of one folder.
struct Level {
    /// With the folder's name taken off each.
    folders: BTreeMap<String, Vec<Entry>>,
    loose: Vec<Entry>,
}

impl Level {
    fn of(entries: Vec<Entry>) -> Level {
        let mut level = Level { folders: BTreeMap::new(), loose: Vec::new() };
        for entry in entries {
            match entry.name.clone().split_once('/') {
                Some((folder, rest)) => {
                    let inside = level.folders.entry(folder.to_owned()).or_default();
                    inside.extend(
                        (!rest.is_empty()).then(|| Entry { name: rest.to_owned(), ..entry }),
                    );
                }
                None => level.loose.push(entry),
            }
        }
        level
    }

    fn all(&self) -> impl Iterator<Item = &Entry> {
        self.folders.values().flatten().chain(&self.loose)
    }

    /// How many folders and archives here look like someone's own.
    fn people(&self, wanted: SelectedCases) -> usize {
        let could_be_a_name = |name: &str| {
            !PROJECT.split_whitespace().any(|part| part.eq_ignore_ascii_case(name))
                && wanted.suite.find(name).is_none()
        };
        let has_work = |entry: &Entry| language_of(&entry.name).is_some() || is_zip(&entry.name);
        let folders = self
            .folders
            .iter()
            .filter(|(name, inside)| could_be_a_name(name) && inside.iter().any(has_work));
        let archives = self
            .loose
            .iter()
            .filter(|entry| is_zip(&entry.name) && could_be_a_name(naming::stem(&entry.name)));
        let with_work = folders.count() + archives.count();
        // Beside those, someone who handed in only a PDF is still someone.
        let without = self
            .folders
            .iter()
            .filter(|(name, inside)| could_be_a_name(name) && !inside.iter().any(has_work));
        if with_work > 0 { with_work + without.count() } else { 0 }
    }

    /// What is inside, if this level holds just one folder or archive and that holds the class.
    fn wrapped(
        &self,
        name: &str,
        wanted: SelectedCases,
        spool: &mut Spool,
    ) -> Option<(String, Vec<Entry>)> {
        let mut work = self
            .loose
            .iter()
            .filter(|e| !e.is_ignored() && (is_zip(&e.name) || language_of(&e.name).is_some()));
        let (inner_name, inner) =
            match (self.folders.first_key_value(), self.folders.len(), work.next(), work.next()) {
                (Some((folder, inside)), 1, None, _) => (folder.clone(), inside.clone()),
                (None, _, Some(archive), None) if is_zip(&archive.name) => (
                    naming::stem(&archive.name).to_owned(),
                    tree::unpack_download(archive, spool).ok()?,
                ),
                _ => return None,
            };
        let holds_a_class = platform::bundles(&inner, &mut Vec::new()).is_some() || {
            let level = Level::of(inner.clone());
            let named_as_a_wrapper =
                inner_name == name || inner_name.eq_ignore_ascii_case("submissions");
            let loose_code = level.loose.iter().any(|entry| language_of(&entry.name).is_some());
            let (people, is_empty_shell) =
                (level.people(wanted), !loose_code && !self.folders.is_empty());
            people >= if named_as_a_wrapper && !loose_code { 1 } else { 2 }
                || (is_empty_shell && level.wrapped(&inner_name, wanted, spool).is_some())
        };
        holds_a_class.then_some((inner_name, inner))
    }

    /// Whether the loose files are such as `ada.c` and `ben.c`: rival answers, named for their owners.
    fn has_a_file_each(&self, wanted: SelectedCases) -> bool {
        let case_of = |entry: &Entry| {
            case_named_by(&entry.name, wanted.suite).or(wanted.default_case()).map(|case| &case.id)
        };
        let defines_solve =
            |entry: &&Entry| Source::read(entry).is_some_and(|source| source.may_be_an_answer());
        let answers: Vec<&Entry> = self.loose.iter().filter(defines_solve).collect();
        let personal = |entry: &&Entry| {
            let stem = naming::without_copy_mark(naming::stem(&entry.name)).to_lowercase();
            case_of(entry).is_some()
                && wanted.suite.find(&stem).is_none()
                && !stem.starts_with("solve")
        };
        let mut first_for_case = BTreeMap::new();
        let rivals = answers.iter().any(|entry| {
            *first_for_case.entry(case_of(entry)).or_insert(&entry.name) != &entry.name
        });
        self.folders.is_empty() && rivals && answers.iter().all(personal)
    }

    fn into_one_bundle(self, name: &str) -> Bundle {
        let rejoin = |(folder, inside): (String, Vec<Entry>)| {
            inside
                .into_iter()
                .map(move |entry| Entry { name: format!("{folder}/{}", entry.name), ..entry })
        };
        let files =
            self.loose.into_iter().chain(self.folders.into_iter().flat_map(rejoin)).collect();
        Bundle { submitter: name.to_owned(), files, ..Bundle::default() }
    }
}
