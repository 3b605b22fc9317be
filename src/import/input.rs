//! Finding the records in the files and folders that the user names.

use std::io::Read;
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::benchmark;
use super::failure_map::FailureMap;
use super::located::Located;
use super::source::{ImportSource, SourceRecord};
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

/// The sources, in the order in which they are asked. Failure Map must stay last, since it answers
/// for any text, if only with a refusal.
const SOURCES: &[&dyn ImportSource] = &[&Benchmarks, &FailureMap];

struct Benchmarks;

impl ImportSource for Benchmarks {
    fn read(&self, text: &str) -> Vec<Located<SourceRecord>> {
        let mut records = Vec::new();
        for Located { place, parsed } in benchmark::tasks(text) {
            records.push(Located { place, parsed: parsed.map(Box::new).map(SourceRecord::Task) });
        }
        records
    }
}

const MAX_FILE: u64 = 1024 * MIB;
/// The starts of the names of what lies beside records, in a download or a desktop's folder.
const CLUTTER: [&str; 5] = [".", "readme", "license", "thumbs.db", "desktop.ini"];

/// Each record in the file or folder at `path`, or a refusal that names its file.
pub fn read(path: &Path) -> Vec<Result<SourceRecord, Error>> {
    let records = if path.is_dir() { read_folder(path) } else { read_file(path) };
    if records.is_empty() {
        let why = "holds no records; name a benchmark's file, a JSON record or a saved page";
        return vec![Err(Error::Input(format!("{}: {why}", path.display())))];
    }
    records
}

fn read_folder(folder: &Path) -> Vec<Result<SourceRecord, Error>> {
    let paths = match files::list(folder) {
        Ok(paths) => paths,
        Err(cause) => return vec![Err(Error::unreadable(folder, cause))],
    };
    let mut records = Vec::new();
    for path in paths {
        let name = text::file_name(&path).to_lowercase();
        if CLUTTER.iter().any(|start| name.starts_with(start)) {
            tracing::debug!(?path, "skipped, since no record has such a name");
        } else if !path.is_dir() {
            records.extend(read(&path));
        } else if path.is_symlink() {
            tracing::debug!(?path, "skipped, since a link to a folder may lead in a circle");
        } else {
            records.extend(read_folder(&path));
        }
    }
    records
}

fn read_file(path: &Path) -> Vec<Result<SourceRecord, Error>> {
    let content = match read_unzipped(path) {
        Ok(bytes) => text::decode(&bytes),
        Err(cause) => return vec![Err(cause)],
    };
    // Files that were joined with `cat` may have a BOM on any line.
    let content = content.replace("\n\u{feff}", "\n");
    let file = text::inert_line(&text::of_name(path));
    let mut records = Vec::new();
    for Located { place, parsed } in ask_sources(&content) {
        let origin = format!("{file}{place}");
        records.push(match parsed {
            Ok(mut record) => {
                match &mut record {
                    SourceRecord::Draft(draft) => draft.origin = origin,
                    SourceRecord::Task(task) => task.origin = origin,
                }
                Ok(record)
            }
            Err(why) => Err(Error::Input(format!("{origin}: not imported: {why}"))),
        });
    }
    records
}

/// A file's bytes, decompressed if they are gzip.
fn read_unzipped(path: &Path) -> Result<Vec<u8>, Error> {
    let stored = files::read(path, Links::Follow, MAX_FILE)
        .map_err(|cause| Error::unreadable(path, cause))?;
    if !stored.starts_with(&files::GZIP_MAGIC) {
        return Ok(stored);
    }
    let mut plain = Vec::new();
    let why = match MultiGzDecoder::new(&stored[..]).take(MAX_FILE + 1).read_to_end(&mut plain) {
        Ok(size) if size as u64 <= MAX_FILE => return Ok(plain),
        Ok(_) => format!("it unpacks to over {} MiB; split it", MAX_FILE / MIB),
        Err(cause) => format!("it does not unpack: {cause}. Download it again"),
    };
    Err(Error::Input(format!("{}: {why}", path.display())))
}

/// What the first source that knows this text makes of it.
fn ask_sources(content: &str) -> Vec<Located<SourceRecord>> {
    for source in SOURCES {
        let records = source.read(content);
        if !records.is_empty() {
            return records;
        }
    }
    Vec::new()
}
