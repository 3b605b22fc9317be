//! The sample file: a line is added for each reply, and a later run takes up from there.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::model::{Model, PROMPT_HASH, Settings};
use crate::code::Language;
use crate::error::Error;
use crate::files::MIB;
use crate::model::prompt::Prompt;
use crate::model::samples::completion;

/// Longer than any line that a response can make.
const MAX_LINE: u64 = 128 * MIB;
const LINE_START: &[u8] = br#"{"task_id":"#;

#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub task_id: String,
    pub language: Language,
    pub model: String,
    pub id: String,
    pub completion: String,
    pub finish_reason: Option<String>,
    pub settings: Settings,
}

pub struct Ledger {
    path: PathBuf,
    /// Locked for as long as it is open.
    file: File,
}

impl Ledger {
    /// Also gives the ids of its samples. A line that records a server's failure is none, so its id
    /// is asked for again. A file that is refused is left as it was.
    pub fn open(
        path: &Path,
        model: &Model,
        prompts: &[Prompt],
    ) -> Result<(Ledger, HashSet<String>), Error> {
        let refuse =
            |why| Error::Input(format!("{}: {why}, or name another --out", path.display()));
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(refuse("it is not an ordinary file. Move it away"));
        }
        let open = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().read(true).append(true).create(true).open(path)
        };
        let file = open().map_err(|cause| Error::unwritable(path, cause))?;
        file.try_lock().map_err(|cause| match cause {
            TryLockError::WouldBlock => refuse("another run is writing it. Wait for that one"),
            TryLockError::Error(cause) => Error::unwritable(path, cause),
        })?;
        let ledger = Ledger { path: path.to_owned(), file };
        let ids = ledger.resume(model, prompts)?;
        Ok((ledger, ids))
    }

    pub fn add(&self, sample: &Sample) -> Result<(), Error> {
        let line = serde_json::to_string(sample).map_err(io::Error::from);
        self.written(line.and_then(|line| (&self.file).write_all((line + "\n").as_bytes())))
    }

    fn resume(&self, model: &Model, prompts: &[Prompt]) -> Result<HashSet<String>, Error> {
        let wanted = prompts.iter().map(|prompt| (prompt.name(), model.settings_for(prompt)));
        let wanted: HashMap<String, Settings> = wanted.collect();
        let mut reader = BufReader::new(&self.file);
        let (mut ids, mut sound_bytes, mut ended) = (HashSet::new(), 0, true);
        for number in 1.. {
            let mut line = Vec::new();
            let read = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line);
            let length = read.map_err(|cause| Error::unreadable(&self.path, cause))? as u64;
            let refuse = |why: String| {
                Error::Input(format!(
                    "{}:{number}: {why}, or name another --out",
                    self.path.display()
                ))
            };
            match serde_json::from_slice::<Sample>(&line) {
                _ if length == 0 => break,
                _ if line.trim_ascii().is_empty() => {}
                Ok(sample) => {
                    if let Some(other) = difference(&sample, model, &wanted) {
                        return Err(refuse(format!(
                            "was sampled with {other}. Resume with the same"
                        )));
                    }
                    if completion::check_finish_reason(sample.finish_reason.as_deref()).is_ok() {
                        ids.insert(sample.id);
                    }
                }
                Err(cause) if cause.is_eof() && length < MAX_LINE && is_torn(&line) => {
                    return self.written(self.file.set_len(sound_bytes)).map(|()| ids);
                }
                Err(cause) => {
                    return Err(refuse(format!("sample did not write this ({cause}). Remove it")));
                }
            }
            (sound_bytes, ended) = (sound_bytes + length, line.ends_with(b"\n"));
        }
        if !ended {
            self.written((&self.file).write_all(b"\n"))?;
        }
        Ok(ids)
    }

    fn written(&self, outcome: io::Result<()>) -> Result<(), Error> {
        outcome.map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

/// Only the unfinished start of a line of ours is ever cut off, in case `--out` names the wrong file.
fn is_torn(line: &[u8]) -> bool {
    !line.ends_with(b"\n") && line.iter().zip(LINE_START).all(|(found, ours)| found == ours)
}

/// How a sample was made otherwise than this run would make it.
fn difference(
    sample: &Sample,
    model: &Model,
    wanted: &HashMap<String, Settings>,
) -> Option<String> {
    if sample.model != model.name {
        return Some(format!("the model `{}`, not `{}`", sample.model, model.name));
    }
    let mut theirs = sample.settings.clone();
    let hash = theirs.remove(PROMPT_HASH);
    if theirs != model.settings {
        let show = |settings: &Settings| serde_json::Value::from(settings.clone());
        return Some(format!("the settings {}, not {}", show(&theirs), show(&model.settings)));
    }
    let (name, _) = sample.id.rsplit_once('/')?;
    (wanted.get(name)?.get(PROMPT_HASH) != hash.as_ref())
        .then(|| format!("another prompt for {name}"))
}
