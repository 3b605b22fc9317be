//! What a reply answers.

use crate::code::{Code, GivenFile, Language};
use crate::language;
use crate::suite::Case;
use crate::value::Signature;

/// The parts of a case that a model may have seen, and what it was asked for.
pub struct Question<'a> {
    pub signature: &'a Signature,
    /// Code in any other language is no answer.
    pub asked: Option<Language>,
    /// The start of a file, which the model may have been asked to continue.
    pub prompt: Option<&'a GivenFile>,
    /// The broken code, in every language that has some.
    pub starters: Vec<&'a Code>,
    pub preludes: &'a [GivenFile],
}

impl<'a> Question<'a> {
    pub fn of(case: &'a Case, asked: Option<Language>) -> Question<'a> {
        Question {
            signature: &case.contract.signature,
            asked,
            prompt: case.contract.prompt.as_ref(),
            starters: case.starters().collect(),
            preludes: &case.contract.preludes,
        }
    }

    /// The name of the function.
    pub fn entry(&self) -> &'a str {
        &self.signature.entry
    }

    /// Whether an answer may be in this language: it is the one that was asked for, or none was.
    pub(super) fn allows(&self, language: Language) -> bool {
        self.asked.is_none_or(|asked| asked == language)
    }

    /// The prompt's language, unless another was asked for.
    pub(super) fn prompt_language(&self) -> Option<Language> {
        self.prompt?.language().filter(|&own| self.allows(own))
    }

    pub(super) fn prompt_in(&self, language: Language) -> Option<&'a str> {
        let prompt = self.prompt?;
        if prompt.language() == Some(language) { Some(&prompt.text) } else { None }
    }

    /// The prompt in this language, if it ends where the function's body begins.
    pub(super) fn open_prompt_in(&self, language: Language) -> Option<&'a str> {
        let prompt = self.prompt_in(language)?;
        let support = language::of(language);
        let last = support.pieces(prompt).pop()?;
        let is_open = support.defines(last.text, self.entry())
            && support.is_incomplete(last.text, self.entry());
        if is_open { Some(prompt) } else { None }
    }

    /// The broken code in this language, or else in the one that it borrows from.
    pub(super) fn starter_in(&self, language: Language) -> Option<&'a str> {
        for wanted in [Some(language), language.borrows_from()] {
            if let Some(code) = self.starters.iter().find(|code| Some(code.language) == wanted) {
                return Some(code.source());
            }
        }
        None
    }

    /// The languages in which the broken code may have been edited, each with that code.
    pub(super) fn editable_starters(&self) -> Vec<(Language, &'a str)> {
        match self.asked {
            Some(asked) => self.starter_in(asked).map(|code| (asked, code)).into_iter().collect(),
            None => self.starters.iter().map(|code| (code.language, code.source())).collect(),
        }
    }
}
