//! From a reply to the source that is graded.

use super::blocks::{BlockKind, Fencing, ReplyBlock, split_into_blocks};
use super::body::Openings;
use super::candidates::{Candidate, Candidates, Form};
use super::echo::without_echo;
use super::helpers::{Answer, with_helpers};
use super::offers::offers;
use super::prose::without_stray_indent;
use super::question::Question;
use super::reasoning::{SpokenPart, spoken_part};
use super::{special_tokens, surplus};
use crate::code::{Code, Language};
use crate::files::MIB;
use crate::language::{self, words};
use crate::text;
use crate::value::DEFAULT_ENTRY;
use crate::verdict::lacks_function;

/// The answer in a reply.
#[derive(Debug)]
pub struct FoundCode {
    pub code: Code,
    pub extraction: Extraction,
    /// Sentences on what was chosen, added or dropped.
    pub notes: Vec<String>,
}

/// Where in a reply its answer was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extraction {
    /// The reply was nothing but code.
    Whole,
    /// Between lines of prose.
    Unfenced,
    /// In a fenced block.
    Fence,
    /// In a fenced block that was never closed.
    OpenFence,
    /// It was only the function's body.
    Body,
    /// It was edits to the broken code, or a new version of one of its helpers.
    Edit,
}

impl Extraction {
    /// The value of a record's `extraction`.
    pub fn name(self) -> &'static str {
        match self {
            Extraction::Whole => "whole",
            Extraction::Unfenced => "unfenced",
            Extraction::Fence => "fence",
            Extraction::OpenFence => "open_fence",
            Extraction::Body => "body",
            Extraction::Edit => "edit",
        }
    }
}

/// Why a reply has no answer.
#[derive(Debug)]
pub struct NoCode {
    pub why: String,
    /// The reply ended while the model was still reasoning.
    pub cut_off: bool,
}

/// A reply that has been cut into blocks.
struct SplitReply<'a> {
    question: &'a Question<'a>,
    /// Without reasoning, special tokens or an echo of the prompt.
    text: &'a str,
    blocks: Vec<ReplyBlock>,
    /// It started with an echo of the whole prompt.
    follows_prompt: bool,
    /// The model ran out of tokens.
    is_cut_off: bool,
}

/// The answer in a model's reply. `is_cut_off` says that the model ran out of tokens.
pub fn find_code(reply: &str, question: &Question, is_cut_off: bool) -> Result<FoundCode, NoCode> {
    let reply = text::decode(reply.as_bytes());
    let spoken = own_words(&reply);
    let after_echo = without_echo(spoken.text, question);
    let reply = SplitReply {
        question,
        text: after_echo.text,
        blocks: split_into_blocks(after_echo.text),
        follows_prompt: after_echo.follows_prompt,
        is_cut_off,
    };
    let candidates = Candidates::find(&reply.blocks, question, reply.follows_prompt);
    let Some(best) = candidates.best() else {
        let why = reply.why_no_answer(&candidates);
        tracing::debug!(why, ends_in_reasoning = spoken.ends_in_reasoning, "chose no block");
        return Err(NoCode { why, cut_off: spoken.ends_in_reasoning });
    };

    let language = best.language;
    let mut notes: Vec<String> =
        candidates.note_on_rivals(best, question.entry()).into_iter().collect();
    let source = reply.source_of(best, &mut notes);
    if source.len() as u64 > language.size_limit() {
        let why = format!("the code is over the size limit of {} MiB", language.size_limit() / MIB);
        return Err(NoCode { why, cut_off: false });
    }
    let code = Code::new(language, source.as_bytes());
    Ok(FoundCode { code, extraction: reply.extraction_of(best), notes })
}

/// Every part of a reply that may be graded as code, whatever the case and the language.
pub fn code_blocks(reply: &str) -> Vec<String> {
    let reply = text::decode(reply.as_bytes());
    let mut blocks = split_into_blocks(own_words(&reply).text);
    blocks.retain(|block| {
        block.fencing != Fencing::Unfenced
            || block.kind == BlockKind::Patch
            || block.as_written.trim_start_matches('\n').starts_with([' ', '\t'])
            || words(&block.text).any(|word| word == "return")
            || Language::SOURCE.into_iter().any(|language| has_a_function(block, language))
    });
    blocks.into_iter().map(|block| block.text).collect()
}

/// What the model said to its reader, in its own turn.
fn own_words(reply: &str) -> SpokenPart<'_> {
    let spoken = spoken_part(special_tokens::from_own_turn(reply));
    let text = without_stray_indent(special_tokens::before_end_token(spoken.text));
    SpokenPart { text, ..spoken }
}

/// Whether a block defines a function that some case could ask for.
fn has_a_function(block: &ReplyBlock, language: Language) -> bool {
    language::of(language).defines(&block.text, DEFAULT_ENTRY)
        || !language::functions(language, &block.text).is_empty()
}

impl SplitReply<'_> {
    /// A candidate's whole source. What was done to it is added to `notes`.
    fn source_of(&self, candidate: &Candidate, notes: &mut Vec<String>) -> String {
        let language = candidate.language;
        let index = candidate.rank.block;
        let (source, block) = if let Some(patched) = &candidate.patched {
            notes.push("The reply's edits were applied to the broken code.".to_owned());
            if patched.was_ambiguous {
                notes.push("An edit fits in several places, and was made in the first.".to_owned());
            }
            (patched.text.clone(), Some(index))
        } else if candidate.rank.form == Form::RepairedHelper {
            let entry = self.question.entry();
            notes.push(format!(
                "The reply has no new {entry}, so that of the broken code was graded."
            ));
            (self.question.starter_in(language).unwrap_or_default().to_owned(), None)
        } else {
            (self.own_source_of(candidate, notes), Some(index))
        };
        let offers = offers(&self.blocks, block, language, self.question);
        with_helpers(&Answer { source: &source, language, block }, &offers, self.question, notes)
    }

    /// The source of a function or a body, as far as its own block gives it.
    fn own_source_of(&self, candidate: &Candidate, notes: &mut Vec<String>) -> String {
        let Candidate { language, rank, .. } = *candidate;
        let block = &self.blocks[rank.block];
        let mut source = if rank.form != Form::Function {
            let (source, note) = Openings::of(self.question).join(block, language);
            if !self.is_prompt_and_body(candidate) {
                notes.push(note);
            }
            source
        } else if self.is_whole_reply(block) {
            self.text.to_owned()
        } else {
            block.text.clone()
        };

        let ends_the_reply = block.fencing != Fencing::Closed
            && block
                .text
                .trim_end()
                .lines()
                .last()
                .is_some_and(|last| self.text.trim_end().ends_with(last));
        let is_cut_off = self.is_cut_off && ends_the_reply;
        // With no sign of a cut, code that stops short is the model's own mistake.
        if is_cut_off || (ends_the_reply && block.fencing != Fencing::Unfenced) {
            let entry = self.question.entry();
            notes.extend(surplus::drop_unfinished_end(&mut source, language, entry, is_cut_off));
        }
        if rank.form != Form::Function
            && !is_cut_off
            && language::of(language).lacks_its_last_brace(&source)
        {
            source += "}\n";
        }
        surplus::without_second_main(source, language)
    }

    /// Whether the reply has both the prompt and the body that continues it.
    fn is_prompt_and_body(&self, candidate: &Candidate) -> bool {
        self.follows_prompt && candidate.rank.form == Form::Continuation
    }

    fn is_whole_reply(&self, block: &ReplyBlock) -> bool {
        block.fencing == Fencing::Unfenced
            && block.text.trim() == self.text.trim()
            && block.text == block.as_written
    }

    fn extraction_of(&self, candidate: &Candidate) -> Extraction {
        let block = &self.blocks[candidate.rank.block];
        match (candidate.rank.form, block.fencing) {
            _ if self.is_prompt_and_body(candidate) && self.blocks.len() == 1 => Extraction::Whole,
            _ if self.is_prompt_and_body(candidate) => Extraction::Unfenced,
            (Form::Body | Form::Continuation, _) => Extraction::Body,
            (Form::Patch | Form::RepairedHelper, _) => Extraction::Edit,
            (Form::Function, _) if self.is_whole_reply(block) => Extraction::Whole,
            (Form::Function, Fencing::Unfenced) => Extraction::Unfenced,
            (Form::Function, Fencing::Closed) => Extraction::Fence,
            (Form::Function, Fencing::LeftOpen) => Extraction::OpenFence,
        }
    }

    fn why_no_answer(&self, candidates: &Candidates) -> String {
        let entry = self.question.entry();
        let asked = self.question.asked;
        if let (Some(other), Some(asked)) = (candidates.other_language, asked) {
            return format!("the reply defines {entry} in {other}, but {asked} was asked for");
        }
        if let Some(why) = &candidates.why_unpatched {
            return format!("the reply's edits cannot be applied to the broken code: {why}");
        }
        let mut functions = Vec::new();
        for block in &self.blocks {
            for language in Language::SOURCE {
                if block.tag.or(asked).is_none_or(|known| known == language) {
                    functions.extend(language::functions(language, &block.text));
                }
            }
        }
        functions.retain(|&name| name != "main");
        if functions.is_empty() {
            return format!("the reply has no code that defines {entry}");
        }
        lacks_function(entry, functions)
    }
}
