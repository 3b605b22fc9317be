//! The files around one that the user has named, from which its helpers may come.
//!
//! The named file may be in a home folder, so not all that is below it is read: only its own
//! folder, the folders in that, and deeper ones that the code names.

use std::collections::BTreeSet;
use std::path::Path;

use super::entry::{Content, Entry};
use super::naming::{is_clutter, is_notebook};
use super::walk;
use crate::language::words;
use crate::{files, text};

/// A partial listing of the folder that holds a named file.
#[derive(Default)]
pub struct NearbyFiles {
    pub entries: Vec<Entry>,
    /// The names of the folders that were not looked into.
    unopened: Vec<String>,
}

impl NearbyFiles {
    /// Lists `folder`. `code_words` holds every word of the code that is known to be needed.
    pub fn list(folder: &Path, code_words: &BTreeSet<String>) -> NearbyFiles {
        let mut nearby = NearbyFiles::default();
        nearby.add_folder(folder, "", code_words);
        nearby
    }

    /// Whether listing again, with these words, would look into another folder.
    pub fn would_grow(&self, code_words: &BTreeSet<String>) -> bool {
        self.unopened.iter().any(|folder| is_named(folder, code_words))
    }

    /// Adds a folder's files, and then its folders. `prefix` is empty for the top folder.
    fn add_folder(&mut self, folder: &Path, prefix: &str, code_words: &BTreeSet<String>) {
        let mut inner_folders = Vec::new();
        for path in files::list(folder).unwrap_or_default() {
            if path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                inner_folders.push(path);
                continue;
            }
            let name = format!("{prefix}{}", text::file_name(&path));
            // A notebook is nobody's helper, and may be a large file.
            if !is_notebook(&name) {
                self.entries.push(Entry::new(name, Content::OnDisk(path)));
            }
        }
        for path in inner_folders {
            let folder_name = text::file_name(&path);
            if is_clutter(&folder_name, true) {
                continue;
            }
            if !prefix.is_empty() && !is_named(&folder_name, code_words) {
                self.unopened.push(folder_name);
                continue;
            }
            let name = format!("{prefix}{folder_name}");
            match walk::check_depth(&name) {
                Ok(()) => self.add_folder(&path, &format!("{name}/"), code_words),
                Err(obstacle) => self.entries.push(Entry::new(name, Content::Unreadable(obstacle))),
            }
        }
    }
}

/// Whether the code has every word of a folder's name.
fn is_named(folder: &str, code_words: &BTreeSet<String>) -> bool {
    words(folder).all(|word| code_words.contains(word))
}
