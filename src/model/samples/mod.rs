//! Sample files: a model's replies as JSON Lines, in the forms of human-eval, EvalPlus and batch APIs.

pub mod completion;
mod file;
mod parse;
mod snapshot;

use std::path::Path;

pub use file::SampleFile;
pub use parse::{Rejection, parse};

use super::extract;
use crate::submission::{Answer, ReplyInfo, Submission};
use crate::suite::Case;
use crate::text;

pub fn is_sample_file(path: &Path) -> bool {
    let name = text::of_name(path).to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    !path.is_dir() && [".jsonl", ".ndjson", ".json"].iter().any(|ending| name.ends_with(ending))
}

/// One reply, before its code has been pulled out.
pub struct Sample<'a> {
    case: &'a Case,
    model: String,
    /// The reply, or why the grader could not read it back.
    text: Result<String, String>,
    reply: ReplyInfo,
}

impl Sample<'_> {
    /// Whose it is and what for, without its answer.
    pub fn heading(&self) -> Submission {
        Submission::new(&self.model, &self.case.id, Answer::Missing(String::new()))
    }

    pub fn into_submission(self) -> Submission {
        let heading = self.heading();
        let text = match self.text {
            Ok(text) => text,
            Err(why) => {
                let answer = Answer::Unreadable(why);
                return Submission { answer, reply: Some(self.reply), ..heading };
            }
        };
        let found = extract::code(&text, self.reply.asked_language, self.case);
        let cut_off = self.reply.cut_off || found.as_ref().is_err_and(|nothing| nothing.cut_off);
        let (answer, extraction) = match found {
            Ok((code, rule)) => (Answer::Code(code), Some(rule.to_owned())),
            Err(_) if cut_off => {
                (Answer::Invalid("the reply was cut off before it defined solve".to_owned()), None)
            }
            Err(nothing) => (Answer::Invalid(nothing.why), None),
        };
        Submission {
            answer,
            reply: Some(ReplyInfo { extraction, cut_off, ..self.reply }),
            ..heading
        }
    }
}
