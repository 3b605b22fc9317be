//! The file that `sample` writes. A line is added for each reply, and a later run resumes from there.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::model::{Model, ModelSettings, PROMPT_HASH, SampleRequest};
use crate::code::Language;
use crate::error::Error;
use crate::files::MIB;
use crate::model::prompt::Prompt;
use crate::model::samples::completion::{self, Completion};

/// Longer than any line that a response can make.
const MAX_LINE: u64 = 128 * MIB;
/// How every [`LedgerLine`] starts.
const LINE_START: &[u8] = br#"{"task_id":"#;

/// One reply as it is saved, with how it was made.
#[derive(Serialize, Deserialize)]
// A message about a line that cannot be read calls it a sample.
#[serde(expecting = "struct Sample")]
pub struct LedgerLine {
    pub task_id: String,
    pub language: Language,
    pub model: String,
    pub id: String,
    pub completion: String,
    pub finish_reason: Option<String>,
    pub settings: ModelSettings,
}

impl LedgerLine {
    pub fn new(model: &Model, request: SampleRequest, reply: Completion) -> LedgerLine {
        LedgerLine {
            task_id: request.prompt.task_id.clone(),
            language: request.prompt.language,
            model: model.name.clone(),
            id: request.id(),
            completion: reply.text,
            finish_reason: reply.finish_reason,
            settings: model.settings_for(request.prompt),
        }
    }
}

/// A sample file that is open for adding replies.
pub struct Ledger {
    path: PathBuf,
    /// Locked for as long as it is open.
    file: File,
    /// The ids of the samples that the file held when it was opened. A line that records a server's
    /// failure is no sample, so its id is asked for again.
    earlier_ids: HashSet<String>,
}

impl Ledger {
    /// Creates the file, or opens it to resume. A file that is refused is left as it was.
    pub fn open(path: &Path, model: &Model, prompts: &[Prompt]) -> Result<Ledger, Error> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(refusal(path.display(), "it is not an ordinary file. Move it away"));
        }
        let file = open_to_append(path).map_err(|cause| Error::unwritable(path, cause))?;
        file.try_lock().map_err(|cause| match cause {
            TryLockError::WouldBlock => {
                refusal(path.display(), "another run is writing it. Wait for that one")
            }
            TryLockError::Error(cause) => Error::unwritable(path, cause),
        })?;
        let mut ledger = Ledger { path: path.to_owned(), file, earlier_ids: HashSet::new() };
        ledger.earlier_ids = ledger.resume(model, prompts)?;
        tracing::debug!(?path, samples = ledger.earlier_samples(), "opened the sample file");
        Ok(ledger)
    }

    /// How many samples the file held when it was opened.
    pub fn earlier_samples(&self) -> usize {
        self.earlier_ids.len()
    }

    /// Whether the file held this sample when it was opened.
    pub fn had(&self, request: SampleRequest) -> bool {
        self.earlier_ids.contains(&request.id())
    }

    pub(super) fn add(&self, line: &LedgerLine) -> Result<(), Error> {
        let json = serde_json::to_string(line).map_err(|cause| self.unwritable(cause.into()))?;
        self.append(&(json + "\n"))
    }

    /// Checks that this run would have written each line, and gives the ids of the samples.
    ///
    /// The file is left ready for a new line: one that an interrupted run left unfinished is cut off.
    fn resume(&self, model: &Model, prompts: &[Prompt]) -> Result<HashSet<String>, Error> {
        let settings_by_prompt: HashMap<String, ModelSettings> =
            prompts.iter().map(|prompt| (prompt.name(), model.settings_for(prompt))).collect();
        let mut reader = BufReader::new(&self.file);
        let mut ids = HashSet::new();
        let mut sound_bytes = 0;
        let mut lacks_line_end = false;
        for number in 1.. {
            let bytes = read_line(&mut reader).map_err(|e| Error::unreadable(&self.path, e))?;
            if bytes.is_empty() {
                break;
            }
            match serde_json::from_slice::<LedgerLine>(&bytes) {
                Ok(line) => {
                    if let Some(other) = mismatch(&line, model, &settings_by_prompt) {
                        let why = format!("was sampled with {other}. Resume with the same");
                        return Err(self.refuse_line(number, &why));
                    }
                    if completion::check_finish_reason(line.finish_reason.as_deref()).is_ok() {
                        ids.insert(line.id);
                    }
                }
                Err(_) if bytes.trim_ascii().is_empty() => {}
                Err(cause) if cause.is_eof() && is_unfinished_line(&bytes) => {
                    tracing::debug!(line = number, "cutting off an unfinished line");
                    self.file.set_len(sound_bytes).map_err(|cause| self.unwritable(cause))?;
                    return Ok(ids);
                }
                Err(cause) => {
                    let why = format!("sample did not write this ({cause}). Remove it");
                    return Err(self.refuse_line(number, &why));
                }
            }
            sound_bytes += bytes.len() as u64;
            lacks_line_end = !bytes.ends_with(b"\n");
        }
        if lacks_line_end {
            self.append("\n")?;
        }
        Ok(ids)
    }

    fn append(&self, text: &str) -> Result<(), Error> {
        (&self.file).write_all(text.as_bytes()).map_err(|cause| self.unwritable(cause))
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        Error::unwritable(&self.path, cause)
    }

    fn refuse_line(&self, number: usize, why: &str) -> Error {
        refusal(format!("{}:{number}", self.path.display()), why)
    }
}

/// The error for a file that this run will not add to. `why` ends with a remedy.
fn refusal(place: impl std::fmt::Display, why: &str) -> Error {
    Error::Input(format!("{place}: {why}, or name another --out"))
}

fn open_to_append(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::options().read(true).append(true).create(true).open(path)
}

/// The next line with its line end, or its first [`MAX_LINE`] bytes. It is empty at the file's end.
fn read_line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(MAX_LINE).read_until(b'\n', &mut line)?;
    Ok(line)
}

/// Whether these bytes are the file's last, and start as a line of ours does.
///
/// Nothing else is ever cut off, in case `--out` names the wrong file.
fn is_unfinished_line(bytes: &[u8]) -> bool {
    let is_last = !bytes.ends_with(b"\n") && (bytes.len() as u64) < MAX_LINE;
    is_last && (bytes.starts_with(LINE_START) || LINE_START.starts_with(bytes))
}

/// How a saved sample was made, if this run would make it otherwise.
fn mismatch(
    line: &LedgerLine,
    model: &Model,
    settings_by_prompt: &HashMap<String, ModelSettings>,
) -> Option<String> {
    if line.model != model.name {
        return Some(format!("the model `{}`, not `{}`", line.model, model.name));
    }
    let mut saved_settings = line.settings.clone();
    let saved_hash = saved_settings.remove(PROMPT_HASH);
    if saved_settings != model.settings {
        let saved = Json::from(saved_settings);
        return Some(format!("the settings {saved}, not {}", Json::from(model.settings.clone())));
    }
    // A sample of a prompt that this run does not send has nothing more to be compared with.
    if let Some((prompt_name, _)) = line.id.rsplit_once('/')
        && let Some(settings) = settings_by_prompt.get(prompt_name)
        && settings.get(PROMPT_HASH) != saved_hash.as_ref()
    {
        return Some(format!("another prompt for {prompt_name}"));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_line_of_ours_is_unfinished() {
        assert!(is_unfinished_line(br#"{"task"#));
        assert!(is_unfinished_line(br#"{"task_id":"mean","lang"#));
        assert!(!is_unfinished_line(b"{\"task_id\":\"mean\",\n"));
        assert!(!is_unfinished_line(br#"{"name":"mean"#));
    }
}
