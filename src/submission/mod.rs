//! What one submitter handed in for one case.

pub mod cells;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use self::cells::Cell;
use crate::code::{Code, Language};
use crate::text;
use crate::verdict::Verdict;

/// What a submitter handed in for one case.
#[derive(Clone, Debug)]
pub enum Answer {
    Code(Code),
    /// Nothing gradable, and why.
    Invalid(String),
    /// Nothing at all for this case, and what was there instead.
    Missing(String),
    /// The grader could not read it, which is no fault of the submitter's.
    Unreadable(String),
}

/// A submitter, who may be a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person<'a> {
    pub id: &'a str,
    /// The person's name, where the id is a course platform's.
    pub name: Option<&'a str>,
}

impl Person<'_> {
    /// The id, after the name if that is known.
    pub fn label(&self) -> String {
        match self.name {
            Some(name) => format!("{name} ({})", self.id),
            None => self.id.to_owned(),
        }
    }
}

/// One answer to one case, and whose it is. Each submission gets one record.
#[derive(Clone, Debug)]
pub struct Submission {
    pub submitter: String,
    /// The person's name, where the submitter is a course platform's id.
    pub name: Option<String>,
    /// The id of the first member of the team that handed it in, if a team did.
    pub team: Option<String>,
    pub late: bool,
    /// The case's id.
    pub case: String,
    /// Its number among the submitter's answers to the case, from 0.
    pub sample: usize,
    /// The path that the submitter knows the answer by.
    pub file: Option<String>,
    pub reply: Option<ReplyInfo>,
    /// The text of a model's reply in which no code was found.
    pub reply_without_code: Option<String>,
    /// The `meta` of a stream's sample, as the JSON text that was sent.
    pub meta: Option<Arc<RawValue>>,
    pub answer: Answer,
    /// The submitter's files that a limit kept out of the answer.
    pub left_out: Arc<[LeftOut]>,
    /// Where a notebook's cells are in the code. Any other answer has none.
    pub cells: Arc<[Cell]>,
    /// Sentences for the submitter, on which file was chosen and what was skipped in it.
    pub notes: Vec<String>,
}

/// A file, a folder or an archive that is over one of the grader's limits.
#[derive(Clone, Debug)]
pub struct LeftOut {
    pub path: String,
    /// What an import or an include would call it.
    pub name: String,
    /// It may hold C or C++ that the answer calls without naming the file.
    pub may_be_linked: bool,
    /// Names the limit.
    pub why: String,
}

impl LeftOut {
    /// Whether a compiler's or a runtime's message could be caused by this file's absence.
    fn could_explain(&self, message: &str) -> bool {
        let is_named = message.match_indices(&self.name).any(|(at, name)| {
            !message[..at].ends_with(char::is_alphanumeric)
                && !message[at + name.len()..].starts_with(char::is_alphanumeric)
        });
        is_named || (self.may_be_linked && message.contains("undefined"))
    }
}

/// What is known of a submission that is a model's reply. These are fields of its record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReplyInfo {
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<serde_json::Value>,
    pub asked_language: Option<Language>,
    /// The rule that found the code.
    pub extraction: Option<String>,
    pub cut_off: bool,
    /// Which reply of its conversation it is, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    /// How many replies its conversation was allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u32>,
    /// How the conversation's earlier replies did, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_turns: Vec<TurnResult>,
    /// A later reply follows, so this one's result goes among that one's `earlier_turns`.
    #[serde(skip)]
    pub is_superseded: bool,
}

/// How one reply of a conversation did. The fields are those of a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnResult {
    pub turn: u32,
    pub line: usize,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub hidden_only: bool,
    pub message: String,
}

impl Submission {
    pub fn new(submitter: &str, case: &str, answer: Answer) -> Submission {
        Submission {
            submitter: submitter.to_owned(),
            name: None,
            team: None,
            late: false,
            case: case.to_owned(),
            sample: 0,
            file: None,
            reply: None,
            reply_without_code: None,
            meta: None,
            answer,
            left_out: Arc::default(),
            cells: Arc::default(),
            notes: Vec::new(),
        }
    }

    /// Whether it is a reply that a later one of its conversation follows.
    pub fn is_superseded(&self) -> bool {
        self.reply.as_ref().is_some_and(|reply| reply.is_superseded)
    }

    pub fn code(&self) -> Option<&Code> {
        match &self.answer {
            Answer::Code(code) => Some(code),
            _ => None,
        }
    }

    /// Puts a message from a compiler or a runtime in terms of the files that were handed in.
    ///
    /// The answer gets its own name, and a notebook's lines their cells. If the message complains
    /// of a file that a limit kept out, that limit is added, since the submitter did hand it in.
    pub fn with_own_file_name(&self, message: &str) -> String {
        let Answer::Code(code) = &self.answer else { return message.to_owned() };
        let unnamed = format!("solve.{}", code.language.extension());
        let own = self.file.as_deref().and_then(|path| path.rsplit('/').next());
        let renamed = cells::by_cell(message, &self.cells)
            .replace(&code.language.working_name(), own.unwrap_or(&unnamed));
        let Some(limit) = self.limit_behind(message) else { return renamed };
        let line_end = if renamed.ends_with('\n') { "\n" } else { "" };
        format!("{}\n{limit}{line_end}", renamed.trim_end())
    }

    /// Names the file that a message complains of, and the limit, if a limit kept that file out.
    pub fn limit_behind(&self, message: &str) -> Option<String> {
        let missed = self.left_out.iter().find(|file| file.could_explain(message))?;
        let path = text::shorten(&missed.path, 120);
        Some(format!("{} was left out: {}", text::inert_line(&path), missed.why))
    }
}
