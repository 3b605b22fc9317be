//! The file that `sample` writes. A line is added for each reply, and a later run resumes from there.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::conversation::Conversation;
use super::model::{Exchange, Model, ModelSettings, PROMPT_HASH, SampleRequest, prompt_hash};
use super::response::ServedReply;
use super::saved::{Gap, SavedReplies, SavedReply};
use crate::code::Language;
use crate::error::Error;
use crate::files::MIB;
use crate::model::prompt::Prompt;
use crate::model::samples::completion::{self, Completion};
use crate::text;

/// Longer than any line that a response can make.
const MAX_LINE: u64 = 128 * MIB;
/// How many characters of a system message an error quotes.
const SYSTEM_SHOWN: usize = 60;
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
    /// Which reply of its conversation this is, from 1. Only `--turns` writes it, and the next two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u32>,
    /// The message that this reply answers, after the first turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    pub completion: String,
    pub finish_reason: Option<String>,
    /// The settings that were sent, and the hash of the prompt.
    pub settings: ModelSettings,
    /// The settings that the user gave, if the server refused some of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked_settings: Option<ModelSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served_model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Json>,
}

impl LedgerLine {
    /// The line for the reply to a request that had this `history` and the settings `sent`.
    pub fn new(
        model: &Model,
        request: SampleRequest,
        history: &[Exchange],
        sent: ModelSettings,
        reply: ServedReply,
    ) -> LedgerLine {
        let asked_settings = (sent != model.settings).then(|| model.settings.clone());
        let mut settings = sent;
        settings.insert(PROMPT_HASH.into(), prompt_hash(request.prompt));
        LedgerLine {
            task_id: request.prompt.task_id.clone(),
            language: request.prompt.language,
            model: model.name.clone(),
            id: request.id(),
            turn: model.max_turns.map(|_| history.len() as u32 + 1),
            max_turns: model.max_turns,
            feedback: history.last().map(|exchange| exchange.feedback.clone()),
            completion: reply.completion.text,
            finish_reason: reply.completion.finish_reason,
            settings,
            asked_settings,
            system: model.system.clone(),
            served_model: reply.model,
            usage: reply.usage,
        }
    }

    pub(super) fn reply(&self) -> Completion {
        Completion { text: self.completion.clone(), finish_reason: self.finish_reason.clone() }
    }

    fn sent_settings(&self) -> ModelSettings {
        let mut sent = self.settings.clone();
        sent.remove(PROMPT_HASH);
        sent
    }
}

/// A sample file that is open for adding replies.
pub struct Ledger {
    path: PathBuf,
    /// Locked for as long as it is open.
    file: File,
    earlier: EarlierSamples,
}

/// What a sample file held when it was opened.
#[derive(Default)]
struct EarlierSamples {
    /// The samples by id, each with its conversation if that has turns left. A line that records a
    /// server's failure is no reply, so that reply is asked for again.
    by_id: HashMap<String, Option<Conversation>>,
    /// The settings that were last sent in place of the user's.
    adapted_settings: Option<ModelSettings>,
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
        let mut ledger = Ledger { path: path.to_owned(), file, earlier: EarlierSamples::default() };
        ledger.earlier = ledger.resume(model, prompts)?;
        tracing::debug!(?path, samples = ledger.earlier_samples(), "opened the sample file");
        Ok(ledger)
    }

    /// How many samples the file held when it was opened.
    pub fn earlier_samples(&self) -> usize {
        self.earlier.by_id.len()
    }

    /// Whether the file held this sample when it was opened, with all the turns that it may have.
    pub fn had_every_turn(&self, request: SampleRequest) -> bool {
        self.earlier.by_id.get(&request.id()).is_some_and(Option::is_none)
    }

    /// The sample's conversation, if the file held its start and it has turns left.
    pub fn open_conversation(&self, request: SampleRequest) -> Option<&Conversation> {
        self.earlier.by_id.get(&request.id())?.as_ref()
    }

    /// The settings that an earlier run came to, if the server refused the user's.
    pub(super) fn adapted_settings(&self) -> Option<&ModelSettings> {
        self.earlier.adapted_settings.as_ref()
    }

    pub(super) fn add(&self, line: &LedgerLine) -> Result<(), Error> {
        let json = serde_json::to_string(line).map_err(|cause| self.unwritable(cause.into()))?;
        self.append(&(json + "\n"))
    }

    /// Checks that this run would have written each line.
    ///
    /// The file is left ready for a new line: one that an interrupted run left unfinished is cut off.
    fn resume(&self, model: &Model, prompts: &[Prompt]) -> Result<EarlierSamples, Error> {
        let hash_by_prompt: HashMap<String, Json> =
            prompts.iter().map(|prompt| (prompt.name(), prompt_hash(prompt))).collect();
        let mut reader = BufReader::new(&self.file);
        let mut earlier = EarlierSamples::default();
        let mut replies = SavedReplies::new(model.max_turns.unwrap_or(1));
        let mut sound_bytes = 0;
        let mut ends_in_unfinished_line = false;
        let mut lacks_line_end = false;
        for number in 1.. {
            let bytes = read_line(&mut reader).map_err(|e| Error::unreadable(&self.path, e))?;
            if bytes.is_empty() {
                break;
            }
            match serde_json::from_slice::<LedgerLine>(&bytes) {
                Ok(line) => {
                    if let Some(other) = mismatch(&line, model, &hash_by_prompt) {
                        let why = format!("was sampled with {other}. Resume with the same");
                        return Err(self.refuse_line(number, &why));
                    }
                    if line.asked_settings.is_some() {
                        earlier.adapted_settings = Some(line.sent_settings());
                    }
                    if completion::check_finish_reason(line.finish_reason.as_deref()).is_ok() {
                        let reply = SavedReply {
                            line: number,
                            turn: line.turn.unwrap_or(1),
                            completion: line.reply(),
                            feedback: line.feedback,
                        };
                        replies.add(line.id, reply);
                    }
                }
                Err(_) if bytes.trim_ascii().is_empty() => {}
                Err(cause) if cause.is_eof() && is_unfinished_line(&bytes) => {
                    tracing::debug!(line = number, "cutting off an unfinished line");
                    ends_in_unfinished_line = true;
                    break;
                }
                Err(cause) => {
                    let why = format!("sample did not write this ({cause}). Remove it");
                    return Err(self.refuse_line(number, &why));
                }
            }
            sound_bytes += bytes.len() as u64;
            lacks_line_end = !bytes.ends_with(b"\n");
        }
        earlier.by_id = replies.into_conversations().map_err(|Gap { line }| {
            let why = "its conversation cannot go on, as the turn before it or its `feedback` is \
                       missing. Remove the conversation's lines from this turn on";
            self.refuse_line(line, why)
        })?;
        if ends_in_unfinished_line {
            self.file.set_len(sound_bytes).map_err(|cause| self.unwritable(cause))?;
        } else if lacks_line_end {
            self.append("\n")?;
        }
        Ok(earlier)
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
    hash_by_prompt: &HashMap<String, Json>,
) -> Option<String> {
    if line.model != model.name {
        return Some(format!("the model `{}`, not `{}`", line.model, model.name));
    }
    match (&line.system, &model.system) {
        (None, Some(_)) => return Some("no --system".to_owned()),
        (Some(saved), given) if given.as_ref() != Some(saved) => {
            return Some(format!("--system {:?}", text::shorten(saved, SYSTEM_SHOWN)));
        }
        _ => {}
    }
    let sent = line.sent_settings();
    let asked = line.asked_settings.as_ref().unwrap_or(&sent);
    if *asked != model.settings && sent != model.settings {
        let saved = Json::from(asked.clone());
        return Some(format!("the settings {saved}, not {}", Json::from(model.settings.clone())));
    }
    // A sample of a prompt that this run does not send has nothing more to be compared with.
    if let Some((prompt_name, _)) = line.id.rsplit_once('/')
        && let Some(hash) = hash_by_prompt.get(prompt_name)
        && line.settings.get(PROMPT_HASH) != Some(hash)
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
