//! As much of a record as the page shows.

use super::wording::line;
use crate::code::Language;
use crate::judge::Count;
use crate::mutation::LineEdit;
use crate::results::{Detail, Record};
use crate::text;
use crate::verdict::Verdict;

const MESSAGE_SHOWN: usize = 4_000;

/// One submitter's answer to one case, with its texts cut to the lengths that the page allows.
pub struct ShownAnswer<'a> {
    pub submitter: String,
    pub who: String,
    pub verdict: Verdict,
    /// The share of the case's points that counts, with every adjustment.
    pub score: Option<f64>,
    pub visible: Count,
    pub hidden: Count,
    pub language: Option<Language>,
    /// A student's file, or the line that a model's reply is on, and whether it was late.
    pub origin: String,
    pub message: String,
    pub hint: String,
    pub notes: String,
    /// The edit that `--explain` found, in words. It is empty if there is none.
    pub repair: String,
    pub detail: Option<&'a Detail>,
}

impl<'a> ShownAnswer<'a> {
    pub fn of(record: &Record, detail: Option<&'a Detail>) -> ShownAnswer<'a> {
        let hint = record.hint.as_deref().unwrap_or_default();
        ShownAnswer {
            submitter: record.submitter.clone(),
            who: line(record.name.as_ref().unwrap_or(&record.submitter)),
            verdict: record.verdict,
            score: record.adjustment.as_ref().map_or(record.score, |adjustment| adjustment.score),
            visible: record.visible,
            hidden: record.hidden,
            language: record.language,
            origin: origin(record),
            message: text::shorten(&record.message, MESSAGE_SHOWN).into_owned(),
            hint: text::shorten(hint, MESSAGE_SHOWN).into_owned(),
            notes: text::shorten(&record.notes.join("\n"), MESSAGE_SHOWN).into_owned(),
            repair: record.repair.as_ref().map(LineEdit::in_words).unwrap_or_default(),
            detail,
        }
    }
}

fn origin(record: &Record) -> String {
    let mut parts = Vec::new();
    if let Some(file) = &record.file {
        parts.push(line(file));
    }
    if let Some(reply) = &record.reply {
        parts.push(format!("line {}", reply.line));
    }
    if record.late {
        parts.push("late".to_owned());
    }
    parts.join(", ")
}
