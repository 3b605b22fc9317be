//! The output folder, which holds one run and loses none.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::intake::samples;
use crate::judge::{FORMAT, Record};
use crate::verdict::Verdict;
use crate::{digest, files};

pub const RESULTS: &str = "results.jsonl";
/// All that a run may write. Nothing else in the folder is touched.
const OUTPUTS: [&str; 9] = [
    RESULTS,
    "summary.json",
    "shard.json",
    "report.html",
    "grades.csv",
    "files.csv",
    "junit.xml",
    "gradebook.csv",
    "feedback",
];
const PREVIOUS: &str = "previous";
const DRAFT: &str = ".draft";

/// An output folder that no other run is writing to.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Calls `waiting` first if another run holds the folder.
    pub fn claim(path: &Path, waiting: impl FnOnce()) -> Result<Folder, Error> {
        if path.exists() && !path.is_dir() {
            return Err(Error::Input(format!(
                "{}: is a file; give --out a folder",
                path.display()
            )));
        }
        let attempt = || {
            fs::create_dir_all(path)?;
            let lock = File::open(path)?;
            // Some network file systems lock no folders. Each file is still replaced in one step.
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                waiting();
                lock.lock()?;
            }
            Ok(Folder { path: path.to_owned(), _lock: lock })
        };
        attempt().map_err(|cause| Error::unwritable(path, cause))
    }

    /// A nameless file on the folder's own disk.
    pub fn spool(&self) -> Result<File, Error> {
        tempfile::tempfile_in(&self.path).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    pub fn earlier(&self) -> Earlier {
        Earlier { path: self.path.join(RESULTS), offsets: None }
    }

    /// Makes a whole run's files aside, through `fill`, and only then moves them into place.
    pub fn publish(&self, fill: impl FnOnce(&Draft) -> io::Result<()>) -> Result<(), Error> {
        let draft = Draft(self.path.join(DRAFT));
        let attempt = || {
            remove(&draft.0)?;
            fs::create_dir(&draft.0)?;
            fill(&draft)?;
            let current = self.path.join(RESULTS);
            // A filled gradebook is no part of the records, but must not vanish with a rerun that lacks one.
            let loses_gradebook =
                self.path.join("gradebook.csv").exists() && !draft.0.join("gradebook.csv").exists();
            if current.exists()
                && (loses_gradebook || !same_content(&current, &draft.0.join(RESULTS))?)
            {
                self.keep_as_previous()?;
            }
            // The results go last: while they are the old ones, so is the run.
            for name in OUTPUTS.iter().rev() {
                let (new, place) = (draft.0.join(name), self.path.join(name));
                if !new.is_file() {
                    remove(&place)?;
                }
                if new.exists() {
                    fs::rename(new, place)?;
                }
            }
            File::open(&self.path)?.sync_all()
        };
        let outcome = attempt().map_err(|cause| Error::unwritable(&self.path, cause));
        let _ = remove(&draft.0);
        outcome
    }

    /// The latest replaced run is in `previous/`, and older ones are in `previous/1`, `previous/2`...
    fn keep_as_previous(&self) -> io::Result<()> {
        let previous = self.path.join(PREVIOUS);
        let kept = previous.join(RESULTS);
        if kept.exists() {
            if same_content(&kept, &self.path.join(RESULTS))? {
                return Ok(());
            }
            let free = (1..).map(|n: u32| previous.join(n.to_string())).find(|path| !path.exists());
            let older = free.unwrap_or_default();
            fs::create_dir(&older)?;
            for name in OUTPUTS.iter().rev().filter(|name| previous.join(name).exists()) {
                fs::rename(previous.join(name), older.join(name))?;
            }
        }
        fs::create_dir_all(&previous)?;
        // Copied, so that the folder is never without results; by way of the draft, so never by half.
        let aside = self.path.join(DRAFT).join(PREVIOUS);
        for name in OUTPUTS.iter().rev().filter(|name| self.path.join(name).exists()) {
            copy(&self.path.join(name), &aside)?;
            remove(&previous.join(name))?;
            fs::rename(&aside, previous.join(name))?;
        }
        Ok(())
    }
}

/// The records in an output folder, or in a file of them.
pub fn read_records(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<Record, Error>> + use<>, Error> {
    let path = if folder.is_file() { folder.to_owned() } else { folder.join(RESULTS) };
    let file = File::open(&path).map_err(|cause| Error::unreadable(&path, cause))?;
    Ok(samples::lines(BufReader::new(file)).map(move |(number, line)| {
        let record = line.and_then(|line| {
            serde_json::from_str::<Record>(line.trim_start_matches('\u{feff}'))
                .map_err(|cause| cause.to_string())
        });
        let record = record.and_then(|record| {
            if record.format == FORMAT {
                Ok(record)
            } else {
                Err("it is of a later format".to_owned())
            }
        });
        record.map_err(|why| {
            Error::Input(format!(
                "{}:{number}: not a record that this release reads: {why}",
                path.display()
            ))
        })
    }))
}

/// The verdicts that a folder already holds. They are looked at only once an `error` comes.
pub struct Earlier {
    path: PathBuf,
    offsets: Option<HashMap<u64, u64>>,
}

impl Earlier {
    /// The earlier verdict on the same code and case, to stand in place of this `error`.
    pub fn instead_of(&mut self, error: &Record) -> Option<Record> {
        // A verdict from `--visible-only` is not one on the whole case.
        let key = |record: &Record, whole: bool| {
            Some(digest::short(
                format!("{:?}", (&record.case, record.sha256.as_ref()?, record.language, whole))
                    .as_bytes(),
            ))
        };
        let mut file = BufReader::new(File::open(&self.path).ok()?);
        let offsets = self.offsets.get_or_insert_with(|| {
            let mut offsets = HashMap::new();
            let mut offset = 0;
            for line in file.by_ref().split(b'\n').map_while(Result::ok) {
                let old = serde_json::from_slice::<Record>(&line)
                    .ok()
                    .filter(|old| old.verdict != Verdict::Error);
                offsets.extend(
                    old.iter()
                        .flat_map(|old| [key(old, false), key(old, old.hidden.total > 0)])
                        .flatten()
                        .map(|key| (key, offset)),
                );
                offset += line.len() as u64 + 1;
            }
            offsets
        });
        file.seek(io::SeekFrom::Start(*offsets.get(&key(error, error.hidden.total > 0)?)?)).ok()?;
        let old = serde_json::from_str(&file.lines().next()?.ok()?).ok()?;
        let Record { submitter, name, sample, file, late, reply, .. } = error.clone();
        Some(Record { submitter, name, sample, file, late, reply, ..old })
    }
}

pub struct Draft(PathBuf);

impl Draft {
    pub fn write_in(&self, folder: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
        let write = || fs::write(self.0.join(folder).join(name), bytes);
        write().or_else(|_| fs::create_dir_all(self.0.join(folder)).and_then(|()| write()))
    }

    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(self.0.join(name))?);
        fill(&mut file)?;
        file.into_inner()?.sync_all()
    }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop));
    }
    fs::create_dir(to)?;
    let inside = files::list(from)?;
    inside.iter().try_for_each(|path| copy(path, &to.join(path.file_name().unwrap_or_default())))
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

fn same_content(a: &Path, b: &Path) -> io::Result<bool> {
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}
