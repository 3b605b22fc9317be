//! Which entries are whose. These layouts are known, and are tried in this order:
//!
//! 1. A course platform's download.
//! 2. One folder or archive that wraps any of these layouts.
//! 3. One submitter's own files.
//! 4. A folder, an archive or a source file for each submitter.

use std::collections::BTreeMap;

use super::archive;
use super::bundle::Bundle;
use super::download::{self, Download};
use super::entry::{Content, Entry};
use super::listing::Listing;
use super::naming::{self, is_zip, language_of};
use super::note::FileNote;
use super::selected::SelectedCases;
use super::source::Source;
use super::spool::Spool;

/// The names of folders that are parts of one person's work, and are nobody's name.
const PROJECT_FOLDERS: &str = "backup bin build code data doc docs examples figures homework hw \
    images img include lib old out reference report source src starter test tests";

/// Sorts listings into a bundle for each submitter.
pub struct LayoutReader<'a> {
    pub wanted: SelectedCases<'a>,
    /// The platforms whose downloads are known, in the order in which they are tried.
    pub platforms: &'a [&'a dyn Download],
    /// Where an archive that may wrap the class is unpacked.
    pub spool: &'a mut Spool,
}

impl LayoutReader<'_> {
    /// A bundle for each submitter in the listing. Entries that are nobody's go to `notes`.
    pub fn bundles(&mut self, listing: Listing, notes: &mut Vec<FileNote>) -> Vec<Bundle> {
        let Listing { name, entries } = listing;
        if let Some(download) = download::recognise(&entries, self.platforms) {
            tracing::debug!(name, platform = download.platform, "recognised a platform's download");
            return download.into_bundles(notes);
        }
        let level = FolderLevel::of(entries);
        if let Some(inner) = self.wrapped_class(&name, &level) {
            tracing::debug!(name, inner = inner.name, "found the class one level further in");
            for entry in &level.loose {
                if !is_zip(&entry.name) {
                    notes.push(FileNote::unowned(entry));
                }
            }
            return self.bundles(inner, notes);
        }
        let has_a_file_each = level.has_a_file_each(self.wanted);
        if has_a_file_each {
            tracing::debug!(name, "recognised a source file for each submitter");
        } else if level.count_people(self.wanted) == 0 && level.has_code() {
            tracing::debug!(name, "recognised one submitter's own files");
            return vec![level.into_one_bundle(name)];
        } else {
            tracing::debug!(name, "took each folder or archive for a submitter's");
        }
        level.into_a_bundle_each(has_a_file_each, notes)
    }

    /// What is inside the level's only folder or archive, if that holds the class.
    ///
    /// `name` is that of the folder or archive that holds the level.
    fn wrapped_class(&mut self, name: &str, level: &FolderLevel) -> Option<Listing> {
        let inner = level.open_only_child(self.spool)?;
        if download::recognise(&inner.entries, self.platforms).is_some() {
            return Some(inner);
        }
        let inner_level = FolderLevel::of(inner.entries.clone());
        let has_loose_code = inner_level.loose.iter().any(is_code);
        let is_named_as_a_wrapper =
            inner.name == name || inner.name.eq_ignore_ascii_case("submissions");
        // One folder inside another is as likely to be a submitter's project as a class of one.
        let fewest_people = if is_named_as_a_wrapper && !has_loose_code { 1 } else { 2 };
        if inner_level.count_people(self.wanted) >= fewest_people {
            return Some(inner);
        }
        let may_wrap_a_wrapper = !has_loose_code && !level.folders.is_empty();
        if may_wrap_a_wrapper && self.wrapped_class(&inner.name, &inner_level).is_some() {
            return Some(inner);
        }
        None
    }
}

/// The entries of one folder or archive, by the first part of their paths.
struct FolderLevel {
    /// The entries in each folder, with that folder's name taken off their paths.
    folders: BTreeMap<String, Vec<Entry>>,
    /// The entries that are in no folder.
    loose: Vec<Entry>,
}

impl FolderLevel {
    fn of(entries: Vec<Entry>) -> FolderLevel {
        let mut level = FolderLevel { folders: BTreeMap::new(), loose: Vec::new() };
        for entry in entries {
            let Some((folder, rest)) = entry.name.split_once('/') else {
                level.loose.push(entry);
                continue;
            };
            let inside = level.folders.entry(folder.to_owned()).or_default();
            if !rest.is_empty() {
                inside.push(Entry { name: rest.to_owned(), ..entry });
            }
        }
        level
    }

    /// Whether there is code here at any depth, other than clutter.
    fn has_code(&self) -> bool {
        let mut entries = self.folders.values().flatten().chain(&self.loose);
        entries.any(|entry| is_code(entry) && !entry.is_ignored())
    }

    /// How many folders and archives here look like someone's own.
    fn count_people(&self, wanted: SelectedCases) -> usize {
        let mut with_work = 0;
        let mut without_work = 0;
        for (name, inside) in &self.folders {
            if !could_name_a_person(name, wanted) {
                continue;
            }
            if inside.iter().any(may_hold_work) {
                with_work += 1;
            } else {
                without_work += 1;
            }
        }
        for entry in &self.loose {
            if is_zip(&entry.name) && could_name_a_person(naming::stem(&entry.name), wanted) {
                with_work += 1;
            }
        }
        // Beside people with work, someone who handed in only a PDF is still someone.
        if with_work > 0 { with_work + without_work } else { 0 }
    }

    /// What the level's one folder or archive holds, if nothing else here could be work.
    fn open_only_child(&self, spool: &mut Spool) -> Option<Listing> {
        let loose_work: Vec<&Entry> =
            self.loose.iter().filter(|entry| !entry.is_ignored() && may_hold_work(entry)).collect();
        if self.folders.len() + loose_work.len() != 1 {
            return None;
        }
        if let Some((name, entries)) = self.folders.first_key_value() {
            return Some(Listing { name: name.clone(), entries: entries.clone() });
        }
        let only = loose_work[0];
        if !is_zip(&only.name) {
            return None;
        }
        let entries = archive::unpack_wrapper(only, spool).ok()?;
        Some(Listing { name: naming::stem(&only.name).to_owned(), entries })
    }

    /// Whether the level is such as `ada.c` and `ben.c`: rival answers, named for their owners.
    fn has_a_file_each(&self, wanted: SelectedCases) -> bool {
        if !self.folders.is_empty() {
            return false;
        }
        let mut first_file_by_case: BTreeMap<&str, &str> = BTreeMap::new();
        let mut has_rivals = false;
        for entry in &self.loose {
            if !Source::read(entry).is_some_and(|source| source.may_be_an_answer()) {
                continue;
            }
            let Some(case) = wanted.case_of(&entry.name) else { return false };
            let stem = naming::without_copy_mark(naming::stem(&entry.name)).to_lowercase();
            if wanted.suite.find(&stem).is_some() || stem.starts_with("solve") {
                return false;
            }
            let first_file = *first_file_by_case.entry(&case.id).or_insert(&entry.name);
            has_rivals |= first_file != entry.name;
        }
        has_rivals
    }

    fn into_one_bundle(self, submitter: String) -> Bundle {
        let mut files = self.loose;
        for (folder, inside) in self.folders {
            for entry in inside {
                files.push(Entry { name: format!("{folder}/{}", entry.name), ..entry });
            }
        }
        Bundle::new(submitter, files)
    }

    /// A bundle for each folder, and for each loose entry that stands in place of a folder.
    fn into_a_bundle_each(self, has_a_file_each: bool, notes: &mut Vec<FileNote>) -> Vec<Bundle> {
        let mut by_submitter = self.folders;
        for entry in self.loose {
            if !stands_for_a_submitter(&entry, has_a_file_each) {
                notes.push(FileNote::unowned(&entry));
                continue;
            }
            let has_extension = has_a_file_each || is_zip(&entry.name);
            let submitter = if has_extension { naming::stem(&entry.name) } else { &entry.name };
            by_submitter.entry(submitter.to_owned()).or_default().push(entry);
        }
        by_submitter.into_iter().map(|(submitter, files)| Bundle::new(submitter, files)).collect()
    }
}

/// Whether a loose entry takes the place of a submitter's folder.
///
/// An archive does, and so does what cannot be read, such as a link that is not followed.
fn stands_for_a_submitter(entry: &Entry, has_a_file_each: bool) -> bool {
    if entry.is_ignored() {
        return false;
    }
    if is_code(entry) {
        return has_a_file_each;
    }
    is_zip(&entry.name) || matches!(entry.content, Content::Unreadable(_))
}

fn could_name_a_person(name: &str, wanted: SelectedCases) -> bool {
    let is_project_folder =
        PROJECT_FOLDERS.split_whitespace().any(|folder| folder.eq_ignore_ascii_case(name));
    !is_project_folder && wanted.suite.find(name).is_none()
}

fn is_code(entry: &Entry) -> bool {
    language_of(&entry.name).is_some()
}

fn may_hold_work(entry: &Entry) -> bool {
    is_code(entry) || is_zip(&entry.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::testing;

    /// Whose each path is, as `submitter: path`, in a folder `given` and a suite of the case `euler`.
    fn owners(paths: &[&str]) -> Vec<String> {
        let suite = testing::suite(&["euler"]);
        let wanted = SelectedCases { suite: &suite, cases: &[&suite.cases[0]] };
        let entries = paths.iter().map(|path| testing::file(path, "def solve(): pass")).collect();
        let mut reader = LayoutReader { wanted, platforms: &[], spool: &mut Spool::default() };
        let mut notes = Vec::new();
        let mut lines = Vec::new();
        for bundle in reader.bundles(Listing { name: "given".to_owned(), entries }, &mut notes) {
            for file in bundle.files {
                lines.push(format!("{}: {}", bundle.submitter, file.name));
            }
        }
        lines.extend(notes.iter().map(|note| format!("nobody: {}", note.path)));
        lines
    }

    #[test]
    fn each_folder_or_archive_is_a_submitter() {
        assert_eq!(
            owners(&["ada/euler.py", "ben.zip", "cy/essay.pdf", "stray.py"]),
            ["ada: euler.py", "ben: ben.zip", "cy: essay.pdf", "nobody: stray.py"]
        );
    }

    #[test]
    fn a_folder_that_is_named_for_a_case_or_a_part_of_a_project_is_no_submitter() {
        assert_eq!(
            owners(&["Euler/a.py", "SRC/b.py", "tests/c.py"]),
            ["given: Euler/a.py", "given: SRC/b.py", "given: tests/c.py"]
        );
    }

    #[test]
    fn rival_files_are_submitters_only_if_none_is_named_as_an_answer() {
        assert_eq!(owners(&["ada.py", "ben.py"]), ["ada: ada.py", "ben: ben.py"]);
        assert_eq!(owners(&["ada.py", "solve.py"]), ["given: ada.py", "given: solve.py"]);
        assert_eq!(owners(&["ada.py", "euler-1.py"]), ["given: ada.py", "given: euler-1.py"]);
        assert_eq!(owners(&["ada.py"]), ["given: ada.py"]);
    }

    #[test]
    fn folders_that_only_wrap_the_class_are_looked_through() {
        assert_eq!(
            owners(&["2026/lab/ada/euler.py", "2026/lab/ben/euler.py", "marks.csv"]),
            ["ada: euler.py", "ben: euler.py", "nobody: marks.csv"]
        );
    }

    #[test]
    fn a_class_of_one_is_looked_for_only_in_a_folder_that_is_named_as_a_wrapper() {
        assert_eq!(owners(&["ada/lab/euler.py"]), ["ada: lab/euler.py"]);
        assert_eq!(owners(&["Submissions/ada/euler.py"]), ["ada: euler.py"]);
        assert_eq!(owners(&["given/ada/euler.py"]), ["ada: euler.py"]);
    }
}
