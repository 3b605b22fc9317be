//! Finding and hashing the files that lie where a run's files go.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::FEEDBACK;
use crate::files::{self, Links};
use crate::text;

/// The SHA-256 of each file, by its name.
pub type Hashes = BTreeMap<String, String>;

/// Something that is in an output folder.
pub struct Entry {
    /// Its path within the folder, such as `feedback/ada.txt`.
    pub name: String,
    pub path: PathBuf,
    /// None unless it is, or links to, an ordinary file that can be read.
    pub sha256: Option<String>,
}

/// The entries of `folder` whose names are wanted, with the content of `feedback/` in place of itself.
pub fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for path in files::list(folder)? {
        let name = text::file_name(&path);
        if name == FEEDBACK && path.is_dir() {
            for inner in files::list(&path)? {
                entries.extend(entry(format!("{name}/{}", text::file_name(&inner)), inner));
            }
        } else if is_wanted(&name) {
            entries.extend(entry(name, path));
        }
    }
    Ok(entries)
}

/// A dangling link is no entry: it holds nothing, and a run writes through it.
fn entry(name: String, path: PathBuf) -> Option<Entry> {
    if let Ok(false) = path.try_exists() {
        return None;
    }
    Some(Entry { name, sha256: sha256(&path), path })
}

/// The hashes of all the files in a draft.
pub fn hashes(draft: &Path) -> io::Result<Hashes> {
    let mut hashes = Hashes::new();
    for Entry { name, sha256, .. } in entries(draft, |_| true)? {
        let Some(sha256) = sha256 else {
            return Err(io::Error::other(format!("the draft of {name} cannot be read back")));
        };
        hashes.insert(name, sha256);
    }
    Ok(hashes)
}

/// None unless `path` is, or links to, an ordinary file that can be read.
pub fn sha256(path: &Path) -> Option<String> {
    let mut file = BufReader::with_capacity(1 << 16, files::open(path, Links::Follow).ok()?);
    let mut hasher = Sha256::new();
    loop {
        let bytes = file.fill_buf().ok()?;
        if bytes.is_empty() {
            return Some(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
        }
        hasher.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
}
