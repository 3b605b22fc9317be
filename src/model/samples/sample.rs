//! One reply from a sample file, and how it becomes a submission.

use std::sync::Arc;

use super::completion::{self, Completion};
use crate::code::{GivenFile, Language};
use crate::model::extract::{self, Question};
use crate::submission::{Answer, ReplyInfo, Submission};
use crate::suite::Case;

/// One reply, before its code has been looked for.
pub struct Sample<'a> {
    pub(super) case: &'a Case,
    /// The model that replied, which is the submitter.
    pub(super) model: String,
    /// The reply, or why the grader could not read it back.
    pub(super) text: Result<String, String>,
    /// The prompt that its line gives, which takes the place of the case's.
    pub(super) prompt: Option<Arc<GivenFile>>,
    pub(super) reply: ReplyInfo,
}

impl<'a> Sample<'a> {
    /// A reply that comes straight from a model, which was asked for `language`.
    pub fn unsaved(case: &'a Case, language: Language, completion: &Completion) -> Sample<'a> {
        let reply = ReplyInfo {
            asked_language: Some(language),
            cut_off: completion::is_cut_off(completion.finish_reason.as_deref()),
            ..ReplyInfo::default()
        };
        Sample {
            case,
            model: String::new(),
            text: Ok(completion.text.clone()),
            prompt: None,
            reply,
        }
    }

    /// A submission with this sample's submitter and case, but no answer.
    pub fn heading(&self) -> Submission {
        Submission::new(&self.model, &self.case.id, Answer::Missing(String::new()))
    }

    /// Finds the code in the reply. A reply that has none is an invalid answer.
    pub fn into_submission(self) -> Submission {
        let Sample { case, model, text, prompt, mut reply } = self;
        let _span =
            tracing::debug_span!("reply", model, case = case.id, line = reply.line).entered();
        let mut notes = Vec::new();
        let mut reply_without_code = None;
        let answer = match text {
            Ok(text) => {
                let mut question = Question::of(case, reply.asked_language);
                question.prompt = prompt.as_deref().or(question.prompt);
                let answer = answer_in(&text, &question, &mut reply, &mut notes);
                if matches!(answer, Answer::Invalid(_)) {
                    reply_without_code = Some(text);
                }
                answer
            }
            Err(why) => Answer::Unreadable(why),
        };
        Submission {
            reply: Some(reply),
            reply_without_code,
            notes,
            ..Submission::new(&model, &case.id, answer)
        }
    }
}

/// The answer in a reply's text. `reply` is told how the code was found, or that it was cut off.
fn answer_in(
    text: &str,
    question: &Question,
    reply: &mut ReplyInfo,
    notes: &mut Vec<String>,
) -> Answer {
    let entry = question.entry();
    match extract::find_code(text, question, reply.cut_off) {
        Ok(found) => {
            reply.extraction = Some(found.extraction.name().to_owned());
            *notes = found.notes;
            Answer::Code(found.code)
        }
        Err(no_code) if no_code.cut_off || reply.cut_off => {
            reply.cut_off = true;
            Answer::Invalid(format!("the reply was cut off before it defined {entry}"))
        }
        Err(no_code) => Answer::Invalid(no_code.why),
    }
}
