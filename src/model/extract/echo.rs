//! A prompt, or its first lines, repeated at the start of a reply.

use super::question::Question;
use crate::language::{self, PieceKind};

/// A reply without the echo that it starts with.
pub struct AfterEcho<'a> {
    pub text: &'a str,
    /// The echo was the whole prompt, up to where the function's body begins.
    pub follows_prompt: bool,
}

/// Drops an echo, unless it is simply the start of the model's own file.
pub fn without_echo<'a>(reply: &'a str, question: &Question) -> AfterEcho<'a> {
    let unchanged = AfterEcho { text: reply, follows_prompt: false };
    let Some(language) = question.prompt_language() else { return unchanged };
    let Some(prompt) = question.open_prompt_in(language) else { return unchanged };
    let (length, is_whole) = echo_length(reply, prompt);
    let (echo, rest) = reply.split_at(length);
    if is_whole {
        return AfterEcho { text: rest, follows_prompt: true };
    }
    if echo.trim().is_empty() {
        return unchanged;
    }

    let support = language::of(language);
    let entry = question.entry();
    let is_surplus = if support.defines(rest, entry) {
        // The echo stops inside the function, and the answer starts it afresh.
        let pieces = support.pieces(reply);
        let first = pieces.iter().find(|piece| support.defines(piece.text, entry));
        support.defines(echo, entry) && first.is_some_and(|piece| !piece.is_finished)
    } else {
        // A body follows the prompt's imports.
        support.pieces(echo).iter().all(|piece| piece.kind == PieceKind::Import)
    };
    if is_surplus { AfterEcho { text: rest, follows_prompt: false } } else { unchanged }
}

/// How many bytes of the reply repeat the prompt, apart from white space, and whether that is all
/// of the prompt. If it is not, only whole lines of the reply count.
fn echo_length(reply: &str, prompt: &str) -> (usize, bool) {
    let mut expected = prompt.chars().filter(|c| !c.is_whitespace()).peekable();
    let mut whole_lines = 0;
    for (at, c) in reply.char_indices() {
        if c == '\n' {
            whole_lines = at + 1;
        } else if c.is_whitespace() {
            continue;
        } else if expected.next() != Some(c) {
            break;
        } else if expected.peek().is_none() {
            return (at + c.len_utf8(), true);
        }
    }
    (whole_lines, false)
}
