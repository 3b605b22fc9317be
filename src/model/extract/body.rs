//! A bare body: the inside of the function, without its first line.

use super::blocks::{BlockKind, ReplyBlock};
use super::prose::starts_with_prose;
use super::question::Question;
use crate::code::Language;
use crate::language::{self, PieceKind};

/// What bodies are joined to in each language. It is worked out once for a reply.
pub struct Openings<'a> {
    question: &'a Question<'a>,
    /// The prompt and its language, if it ends where the body begins.
    prompt: Option<(Language, &'a str)>,
    /// The languages that the case has broken code in.
    usual: Vec<Language>,
}

impl<'a> Openings<'a> {
    pub fn of(question: &'a Question<'a>) -> Openings<'a> {
        let language = question.prompt_language();
        let prompt = language.and_then(|it| Some((it, question.open_prompt_in(it)?)));
        let usual = question.starters.iter().map(|code| code.language).collect();
        Openings { question, prompt, usual }
    }

    /// The language that a block is in, if it is a body.
    pub fn language_of(&self, block: &ReplyBlock) -> Language {
        let known = self.question.asked.or(block.tag).or(self.question.prompt_language());
        known.unwrap_or_else(|| language::likeliest_for_a_body(&block.text, &self.usual))
    }

    /// Whether a block starts the reply, and goes straight on from a prompt.
    ///
    /// Such a block is a body whatever follows in it, even the whole function over again.
    pub fn is_continued_by(&self, block: &ReplyBlock, follows_prompt: bool) -> bool {
        let Some(first) = first_line_of_code(&block.as_written) else { return false };
        if !block.starts_the_reply || block.kind != BlockKind::Code {
            return false;
        }
        let is_indented = first.starts_with([' ', '\t']);
        if !is_indented && !follows_prompt {
            return false;
        }
        let entry = self.question.entry();
        let known = self.question.asked.or(self.question.prompt_language());
        let defined_in = language::likeliest(&block.text, entry, known, None);
        let support = language::of(defined_in.unwrap_or_else(|| self.language_of(block)));
        if support.is_body(&block.as_written) {
            return true;
        }
        if defined_in.is_some() {
            let has_a_shallower_line =
                first_line_of_code(&block.text).is_some_and(|line| line.starts_with([' ', '\t']));
            return has_a_shallower_line && !support.defines(first.trim(), entry);
        }
        // It gives no result, or gives it as Rust does. Definitions alone are helpers.
        let pieces = support.pieces(&block.text);
        pieces.iter().any(|piece| matches!(piece.kind, PieceKind::Statement | PieceKind::Variable))
    }

    /// Whether a block that does not define the function is its body.
    pub fn is_body(&self, block: &ReplyBlock) -> bool {
        if block.kind != BlockKind::Code || starts_with_prose(&block.text) {
            return false;
        }
        let support = language::of(self.language_of(block));
        if support.is_body(&block.as_written) {
            return true;
        }
        if !support.ends_in_its_result() {
            return false;
        }
        let mut pieces = support.pieces(&block.text);
        pieces.retain(|piece| !piece.tokens.is_empty());
        let ends_in_an_expression = pieces.last().is_some_and(|last| {
            matches!(last.kind, PieceKind::Statement | PieceKind::Variable)
                && last.tokens.last() != Some(&";")
        });
        let args = &self.question.signature.args;
        let mut tokens = pieces.iter().flat_map(|piece| &piece.tokens);
        ends_in_an_expression && tokens.any(|token| args.iter().any(|arg| arg.name == *token))
    }

    /// The source in which a block is the function's body, and a note of what it was joined to.
    pub fn join(&self, block: &ReplyBlock, language: Language) -> (String, String) {
        let support = language::of(language);
        let (source, start) = match self.prompt {
            Some((own, prompt)) if own == language => {
                (support.with_body(prompt, &block.as_written), "the prompt")
            }
            _ => {
                let opening = support.opening(self.question.signature);
                (support.with_body(&opening, &block.as_written), "the contract's signature")
            }
        };
        let entry = self.question.entry();
        (source, format!("The reply is a bare body, so it was graded as {entry} after {start}."))
    }
}

/// The first line that is neither blank nor a comment.
fn first_line_of_code(text: &str) -> Option<&str> {
    text.lines().find(|line| {
        let code = line.trim_start();
        let is_comment = code.starts_with("//") || (code.starts_with('#') && !is_directive(code));
        !code.is_empty() && !is_comment
    })
}

fn is_directive(line: &str) -> bool {
    ["#include", "#define", "#["].iter().any(|start| line.starts_with(start))
}
