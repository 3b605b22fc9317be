//! How the page shows names, messages and verdicts.
//!
//! Text from outside is made short and inert here. Its markup is escaped later, by whatever embeds it.

use crate::text;
use crate::verdict::Verdict;

const LINE_SHOWN: usize = 200;
const PROSE_SHOWN: usize = 800;

/// A name from outside, short and on one line.
pub fn line(name: &str) -> String {
    spell_separators(&text::inert_line(&text::shorten(name, LINE_SHOWN)))
}

/// A message from outside, which may have several lines.
pub fn prose(words: &str) -> String {
    spell_separators(&text::inert(&text::shorten(words, PROSE_SHOWN)))
}

/// Spells out Unicode's line separator and paragraph separator.
pub fn spell_separators(text: &str) -> String {
    text.replace('\u{2028}', "\\u{2028}").replace('\u{2029}', "\\u{2029}")
}

/// A sign for each verdict, so that its colour is never all that tells it.
pub fn sign(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✓",
        Verdict::Wrong => "✗",
        Verdict::Crash => "!",
        Verdict::Timeout => "T",
        Verdict::Memory => "M",
        Verdict::Forbidden => "F",
        Verdict::CompileError => "C",
        Verdict::Invalid => "?",
        Verdict::Missing => "–",
        Verdict::Error => "E",
    }
}

/// What an answer with this verdict did, as in "3 did not compile".
pub fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "passed",
        Verdict::Wrong => "gave wrong results",
        Verdict::Crash => "crashed",
        Verdict::Timeout => "ran out of time",
        Verdict::Memory => "ran out of memory",
        Verdict::Forbidden => "did something forbidden",
        Verdict::CompileError => "did not compile",
        Verdict::Invalid => "gave nothing that could be run",
        Verdict::Missing => "submitted nothing",
        Verdict::Error => "met an error of the grader's",
    }
}
