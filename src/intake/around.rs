//! The files around one that the user has named, from which its helpers may come.
//!
//! That file may be in a home folder, so not all that is below it is read: only its own folder, the
//! folders in that, and deeper ones that the code names.

use std::collections::BTreeSet;
use std::path::Path;

use super::naming::is_clutter;
use super::source::words;
use super::tree::{self, Content, Entry};
use crate::{files, text};

#[derive(Default)]
pub struct Around {
    pub entries: Vec<Entry>,
    /// The names of the folders that were not looked into.
    unopened: Vec<String>,
}

impl Around {
    /// `named` holds every word of the code that is known to be needed.
    pub fn list(folder: &Path, named: &BTreeSet<String>) -> Around {
        let mut around = Around::default();
        around.add(folder, "", named);
        around
    }

    /// Whether listing again, with these words, would look into another folder.
    pub fn would_grow(&self, named: &BTreeSet<String>) -> bool {
        self.unopened.iter().any(|folder| is_named(folder, named))
    }

    fn add(&mut self, folder: &Path, prefix: &str, named: &BTreeSet<String>) {
        let paths = files::list(folder).unwrap_or_default().into_iter();
        let (folders, others): (Vec<_>, Vec<_>) =
            paths.partition(|path| path.symlink_metadata().is_ok_and(|found| found.is_dir()));
        for path in others {
            let name = format!("{prefix}{}", text::file_name(&path));
            self.entries.push(Entry::new(name, Content::OnDisk(path)));
        }
        for path in folders {
            let own = text::file_name(&path);
            let name = format!("{prefix}{own}");
            if is_clutter(&own, true) {
                continue;
            }
            if !prefix.is_empty() && !is_named(&own, named) {
                self.unopened.push(own);
            } else if let Some(obstacle) = tree::too_deep(&name) {
                self.entries.push(Entry::new(name, Content::Unreadable(obstacle)));
            } else {
                self.add(&path, &format!("{name}/"), named);
            }
        }
    }
}

fn is_named(folder: &str, named: &BTreeSet<String>) -> bool {
    words(folder).all(|word| named.contains(word))
}
