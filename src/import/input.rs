//! Finding the records in the files and folders that the user names.

use std::path::Path;

use super::draft::CaseDraft;
use super::failure_map::FailureMap;
use super::source::{ImportSource, Located};
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

/// The sources, in the order in which they are asked. Failure Map must stay last, since it answers
/// for any text, if only with a refusal.
const SOURCES: &[&dyn ImportSource] = &[&FailureMap];

const MAX_FILE: u64 = 1024 * MIB;
/// The starts of the names of what lies beside records, in a download or a desktop's folder.
const CLUTTER: [&str; 5] = [".", "readme", "license", "thumbs.db", "desktop.ini"];

/// A draft, or a refusal that names its file, for each record in the file or folder at `path`.
pub fn read(path: &Path) -> Vec<Result<CaseDraft, Error>> {
    let drafts = if path.is_dir() { read_folder(path) } else { read_file(path) };
    if drafts.is_empty() {
        let why = "holds no records; name a JSON record or a saved page";
        return vec![Err(Error::Input(format!("{}: {why}", path.display())))];
    }
    drafts
}

fn read_folder(folder: &Path) -> Vec<Result<CaseDraft, Error>> {
    let paths = match files::list(folder) {
        Ok(paths) => paths,
        Err(cause) => return vec![Err(Error::unreadable(folder, cause))],
    };
    let mut drafts = Vec::new();
    for path in paths {
        let name = text::file_name(&path).to_lowercase();
        if CLUTTER.iter().any(|start| name.starts_with(start)) {
            tracing::debug!(?path, "skipped, since no record has such a name");
        } else if !path.is_dir() {
            drafts.extend(read(&path));
        } else if path.is_symlink() {
            tracing::debug!(?path, "skipped, since a link to a folder may lead in a circle");
        } else {
            drafts.extend(read_folder(&path));
        }
    }
    drafts
}

fn read_file(path: &Path) -> Vec<Result<CaseDraft, Error>> {
    let content = match files::read(path, Links::Follow, MAX_FILE) {
        Ok(bytes) => text::decode(&bytes),
        Err(cause) => return vec![Err(Error::unreadable(path, cause))],
    };
    // Files that were joined with `cat` may have a BOM on any line.
    let content = content.replace("\n\u{feff}", "\n");
    let file = text::inert_line(&text::of_name(path));
    let mut drafts = Vec::new();
    for Located { place, parsed } in ask_sources(&content) {
        let origin = format!("{file}{place}");
        drafts.push(match parsed {
            Ok(draft) => Ok(CaseDraft { origin, ..draft }),
            Err(why) => Err(Error::Input(format!("{origin}: not imported: {why}"))),
        });
    }
    drafts
}

/// What the first source that knows this text makes of it.
fn ask_sources(content: &str) -> Vec<Located<CaseDraft>> {
    for source in SOURCES {
        let records = source.read(content);
        if !records.is_empty() {
            return records;
        }
    }
    Vec::new()
}
