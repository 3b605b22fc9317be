//! The output folder, which holds one run and loses none.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files;
use crate::judge::Record;
use crate::verdict::Verdict;

pub const RESULTS: &str = "results.jsonl";
/// All that a run may write. Nothing else in the folder is touched.
const OUTPUTS: [&str; 2] = [RESULTS, "summary.json"];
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
            // Better to find out now than after the grading.
            tempfile::tempfile_in(path)?;
            Ok(Folder { path: path.to_owned(), _lock: lock })
        };
        attempt().map_err(|cause| Error::unwritable(path, cause))
    }

    /// Puts back each earlier verdict that an `error` on the same code and case would replace.
    pub fn keep_verdicts(&self, records: &mut [Record]) -> usize {
        let key =
            |record: &Record| Some((record.case.clone(), record.sha256.clone()?, record.language));
        let errors = records.iter().filter(|record| record.verdict == Verdict::Error);
        let mut earlier: HashMap<_, Option<Record>> =
            errors.filter_map(key).map(|key| (key, None)).collect();
        let file = File::open(self.path.join(RESULTS)).ok().filter(|_| !earlier.is_empty());
        let lines =
            file.into_iter().flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
        for old in lines.filter_map(|line| serde_json::from_str::<Record>(&line).ok()) {
            if let Some(slot) = key(&old).and_then(|key| earlier.get_mut(&key))
                && old.verdict != Verdict::Error
            {
                slot.get_or_insert(old);
            }
        }
        let mut kept = 0;
        for record in records.iter_mut().filter(|record| record.verdict == Verdict::Error) {
            // A verdict from `--visible-only` is not one on the whole case.
            if let Some(Some(old)) = key(record).and_then(|key| earlier.get(&key))
                && (old.hidden.total > 0 || record.hidden.total == 0)
            {
                let Record { submitter, sample, file, .. } = record.clone();
                *record = Record { submitter, sample, file, ..old.clone() };
                kept += 1;
            }
        }
        kept
    }

    /// Makes a whole run's files aside, through `fill`, and only then moves them into place.
    pub fn publish(&self, fill: impl FnOnce(&Draft) -> io::Result<()>) -> Result<(), Error> {
        let draft = Draft(self.path.join(DRAFT));
        let attempt = || {
            remove(&draft.0)?;
            fs::create_dir(&draft.0)?;
            fill(&draft)?;
            let current = self.path.join(RESULTS);
            if current.exists() && !same_content(&current, &draft.0.join(RESULTS))? {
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

pub struct Draft(PathBuf);

impl Draft {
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
