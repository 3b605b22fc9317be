//! Code beside an answer that would only stop it from building.

use crate::code::Language;
use crate::language::{self, Piece};
use crate::text;

/// How many characters of a dropped line a note quotes.
const QUOTED_LENGTH: usize = 40;
const EMPTY_MAIN: [&str; 6] = ["fn", "main", "(", ")", "{", "}"];

/// Drops the last piece of a source that ends the reply, if that piece stops short and comes after
/// a whole answer that does not use it. Gives a note of that.
///
/// `is_cut_off` says that the model ran out of tokens.
pub fn drop_unfinished_end(
    source: &mut String,
    language: Language,
    entry: &str,
    is_cut_off: bool,
) -> Option<String> {
    let support = language::of(language);
    let pieces = support.pieces(source);
    let (last, earlier) = pieces.split_last()?;
    // No mark ends a statement in Python, so one that was cut may look whole.
    let may_be_cut = is_cut_off && language == Language::Python;
    if last.is_finished && !may_be_cut {
        return None;
    }
    let kept = &source[..source.len() - last.text.len()];
    let is_used = !last.names.contains(&entry)
        && earlier.iter().flat_map(Piece::free_names).any(|name| last.names.first() == Some(&name));
    if is_used || !support.defines(kept, entry) || support.is_incomplete(kept, entry) {
        return None;
    }
    let first_line = last.text.lines().map(str::trim).find(|line| !line.is_empty())?;
    let quoted = text::shorten(first_line, QUOTED_LENGTH).into_owned();
    source.truncate(kept.len());
    Some(format!(
        "The reply stops in the middle of code after {entry}, so it was graded without the part from `{quoted}` on."
    ))
}

/// The source without the empty `main` of a Rust prompt, if the model went on to write its own.
pub fn without_second_main(source: String, language: Language) -> String {
    if language != Language::Rust {
        return source;
    }
    let mut pieces = language::of(language).pieces(&source);
    let mains = pieces.iter().filter(|piece| piece.names == ["main"]).count();
    if mains > 1
        && let Some(empty) = pieces.iter().position(|piece| piece.tokens == EMPTY_MAIN)
    {
        pieces.remove(empty);
    }
    pieces.iter().map(|piece| piece.text).collect()
}
