//! Finding the records in files and folders.

use std::path::Path;

use super::record::Record;
use super::{Draft, json, page};
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

const MAX_FILE: u64 = 1024 * MIB;
/// What lies beside records in a download or a desktop's folder.
const CLUTTER: [&str; 5] = [".", "readme", "license", "thumbs.db", "desktop.ini"];

/// A record or why there is none, after its place in its file: `:7`, `[2]` or nothing.
pub type Found = (String, Result<Record, String>);

/// A draft, or a refusal that names its file, for each record at `path`.
pub fn read(path: &Path) -> Vec<Result<Draft, Error>> {
    let all = if path.is_dir() { folder(path) } else { file(path) };
    if all.is_empty() {
        let why = "holds no records; name a JSON record or a saved page";
        return vec![Err(Error::Input(format!("{}: {why}", path.display())))];
    }
    all
}

fn folder(path: &Path) -> Vec<Result<Draft, Error>> {
    let paths = match files::list(path) {
        Ok(paths) => paths,
        Err(cause) => return vec![Err(Error::unreadable(path, cause))],
    };
    let inside = |path: &Path| {
        let name = text::file_name(path).to_lowercase();
        match path.is_dir() {
            _ if CLUTTER.iter().any(|start| name.starts_with(start)) => Vec::new(),
            // A link to a folder may lead in a circle.
            true if path.is_symlink() => Vec::new(),
            true => folder(path),
            false => read(path),
        }
    };
    paths.iter().flat_map(|path| inside(path)).collect()
}

fn file(path: &Path) -> Vec<Result<Draft, Error>> {
    let content = match files::read(path, Links::Follow, MAX_FILE) {
        Ok(bytes) => text::decode(&bytes),
        Err(cause) => return vec![Err(Error::unreadable(path, cause))],
    };
    // Files that were joined with `cat` may have a BOM on any line.
    let content = content.replace("\n\u{feff}", "\n");
    let mut found = page::records(&content);
    if found.is_empty() {
        found = json::records(&content);
    }
    let draft = |(place, record): Found| {
        let origin = format!("{}{place}", text::inert_line(&text::of_name(path)));
        let draft = record.and_then(|record| Draft::new(&origin, record));
        draft.map_err(|why| Error::Input(format!("{origin}: not imported: {why}")))
    };
    found.into_iter().map(draft).collect()
}
