//! Finding and hashing the files that lie where a run's files go.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::names::{CODE, FEEDBACK};
use crate::files::{self, Links};
use crate::text;

const BUFFER_BYTES: usize = 1 << 16;
/// How many levels of folders `code/` has: one of cases, and one of submitters.
const CODE_LEVELS: usize = 2;

/// The SHA-256 of each file, by its name.
pub type Hashes = BTreeMap<String, String>;

/// Something that is in an output folder. It is usually a file, but may be a folder or a link.
pub struct FoundFile {
    /// Its path within the output folder, such as `feedback/ada.txt`.
    pub name: String,
    pub path: PathBuf,
    /// None unless it is, or links to, an ordinary file that can be read.
    pub sha256: Option<String>,
}

impl FoundFile {
    pub fn at(path: PathBuf, name: String) -> FoundFile {
        FoundFile { name, sha256: sha256(&path), path }
    }
}

/// What `folder` and its `code/` hold under the names that are wanted, and all that its `feedback/` holds.
pub fn find(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<FoundFile>> {
    let mut found = Vec::new();
    for path in files::list(folder)? {
        let name = text::file_name(&path);
        if name == FEEDBACK && path.is_dir() {
            for inner in files::list(&path)? {
                let name = format!("{FEEDBACK}/{}", text::file_name(&inner));
                found.push(FoundFile::at(inner, name));
            }
        } else if name == CODE && path.is_dir() {
            find_inside(&path, CODE, CODE_LEVELS, &is_wanted, &mut found)?;
        } else if is_wanted(&name) {
            found.push(FoundFile::at(path, name));
        }
    }
    // A dangling link holds nothing, and a run writes through it.
    found.retain(|file| !is_dangling_link(&file.path));
    Ok(found)
}

/// Adds what is wanted of the folder with this name, and of so many `levels` of folders inside it.
fn find_inside(
    folder: &Path,
    folder_name: &str,
    levels: usize,
    is_wanted: &dyn Fn(&str) -> bool,
    found: &mut Vec<FoundFile>,
) -> io::Result<()> {
    for path in files::list(folder)? {
        let name = format!("{folder_name}/{}", text::file_name(&path));
        if levels > 0 && path.is_dir() {
            find_inside(&path, &name, levels - 1, is_wanted, found)?;
        } else if is_wanted(&name) {
            found.push(FoundFile::at(path, name));
        }
    }
    Ok(())
}

fn is_dangling_link(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

/// The hashes of all the files in a draft.
pub fn hashes(draft: &Path) -> io::Result<Hashes> {
    let mut hashes = Hashes::new();
    for FoundFile { name, sha256, .. } in find(draft, |_| true)? {
        let Some(sha256) = sha256 else {
            return Err(io::Error::other(format!("the draft of {name} cannot be read back")));
        };
        hashes.insert(name, sha256);
    }
    Ok(hashes)
}

/// The hash of a file, which may be too large to read at once. None unless `path` is, or links to, an
/// ordinary file that can be read.
pub fn sha256(path: &Path) -> Option<String> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, files::open(path, Links::Follow).ok()?);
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
