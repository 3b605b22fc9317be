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
use super::handed_out::given_file;
use super::listing::Listing;
use super::naming::{self, is_archive};
use super::note::FileNote;
use super::people::{self, is_code, may_hold_work};
use super::selected::SelectedCases;
use super::source::Source;
use super::spool::Spool;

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
                if level.only_archive().is_none_or(|opened| opened.name != entry.name) {
                    notes.push(FileNote::unowned(entry));
                }
            }
            return self.bundles(inner, notes);
        }
        let has_a_file_each =
            level.folders.is_empty() && people::have_a_file_each(&level.loose, self.wanted);
        if has_a_file_each {
            tracing::debug!(name, "recognised a source file for each submitter");
        } else if level.count_people(self.wanted) == 0 && level.has_code() {
            tracing::debug!(name, "recognised one submitter's own files");
            return vec![level.into_one_bundle(name)];
        } else {
            tracing::debug!(name, "took each folder or archive for a submitter's");
        }
        level.into_a_bundle_each(has_a_file_each, self.wanted, notes)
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
        // A tar archive or a notebook beside a folder is another's work, unless a name says not.
        let mut beside = level.loose.iter().filter(|entry| may_lie_beside_a_class(entry));
        if !is_named_as_a_wrapper && beside.any(|entry| naming::stem(&entry.name) != inner.name) {
            return None;
        }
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
        people::count(&self.folders, &self.loose, wanted)
    }

    /// The loose entries that could be work. Those that may lie beside a class count only if alone.
    fn loose_work(&self) -> Vec<&Entry> {
        let mut work: Vec<&Entry> =
            self.loose.iter().filter(|entry| !entry.is_ignored() && may_hold_work(entry)).collect();
        if self.folders.len() + work.len() > 1 {
            work.retain(|entry| !may_lie_beside_a_class(entry));
        }
        work
    }

    /// The level's one archive, if nothing else here could be work.
    fn only_archive(&self) -> Option<&Entry> {
        match self.loose_work()[..] {
            [only] if self.folders.is_empty() && is_archive(&only.name) => Some(only),
            _ => None,
        }
    }

    /// What the level's one folder or archive holds, if nothing else here could be work.
    fn open_only_child(&self, spool: &mut Spool) -> Option<Listing> {
        if self.folders.len() == 1 && self.loose_work().is_empty() {
            let (name, entries) = self.folders.first_key_value()?;
            return Some(Listing { name: name.clone(), entries: entries.clone() });
        }
        let only = self.only_archive()?;
        let entries = archive::unpack_wrapper(only, spool).ok()?;
        Some(Listing { name: naming::stem(&only.name).to_owned(), entries })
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
    fn into_a_bundle_each(
        self,
        has_a_file_each: bool,
        wanted: SelectedCases,
        notes: &mut Vec<FileNote>,
    ) -> Vec<Bundle> {
        let mut by_submitter = self.folders;
        for mut entry in self.loose {
            if Source::read(&entry).is_some_and(|source| given_file(&source, wanted).is_some()) {
                entry.content = Content::Ignored("a copy of a file that was handed out");
            }
            if !stands_for_a_submitter(&entry, has_a_file_each) {
                notes.push(FileNote::unowned(&entry));
                continue;
            }
            let has_extension = has_a_file_each || is_archive(&entry.name);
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
    is_archive(&entry.name) || matches!(entry.content, Content::Unreadable(_))
}

/// Whether an entry is such as the assignment's notebook, or the archive that a folder came out of.
fn may_lie_beside_a_class(entry: &Entry) -> bool {
    !entry.is_ignored() && (naming::is_tar(&entry.name) || naming::is_notebook(&entry.name))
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
    fn an_archive_or_a_notebook_beside_a_folder_is_a_submitter_only_if_that_is_no_class() {
        assert_eq!(
            owners(&["lab/ada/euler.py", "lab/ben/euler.py", "lab.tar.gz"]),
            ["ada: euler.py", "ben: euler.py", "nobody: lab.tar.gz"]
        );
        assert_eq!(
            owners(&["submissions/ada/euler.py", "a.ipynb"]),
            ["ada: euler.py", "nobody: a.ipynb"]
        );
        assert_eq!(
            owners(&["ada/a/euler.py", "ada/b/euler.py", "ben.tgz"]),
            ["ada: a/euler.py", "ada: b/euler.py", "ben: ben.tgz"]
        );
    }

    #[test]
    fn a_class_of_one_is_looked_for_only_in_a_folder_that_is_named_as_a_wrapper() {
        assert_eq!(owners(&["ada/lab/euler.py"]), ["ada: lab/euler.py"]);
        assert_eq!(owners(&["Submissions/ada/euler.py"]), ["ada: euler.py"]);
        assert_eq!(owners(&["given/ada/euler.py"]), ["ada: euler.py"]);
    }
}
