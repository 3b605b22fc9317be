//! Choosing the block of a reply that is the model's answer.
//!
//! A reply often quotes the broken code first and ends with a usage example, so neither the first,
//! the longest nor the last block is safe. The answer is the last block that defines the case's
//! function and is no mere copy of the broken code. [`BlockRank`] has the whole rule.

use super::blocks::{Fencing, ReplyBlock, split_into_blocks};
use super::helpers::with_helpers;
use super::reasoning::spoken_part;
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
}

impl Extraction {
    /// The value of a record's `extraction`.
    pub fn name(self) -> &'static str {
        match self {
            Extraction::Whole => "whole",
            Extraction::Unfenced => "unfenced",
            Extraction::Fence => "fence",
            Extraction::OpenFence => "open_fence",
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

/// A block that defines the function.
struct SolverBlock<'a> {
    block: &'a ReplyBlock,
    language: Language,
}

/// How likely a block is to be the answer. The greatest rank wins, and an earlier field outweighs
/// all later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct BlockRank {
    /// It is not the broken code, nor a part of that.
    is_new: bool,
    /// It is not a diff, an outline or code that stops short.
    is_complete: bool,
    is_fenced: bool,
    /// Its place among the blocks that define the function, from 1.
    place: usize,
}

/// The answer in a model's reply, for a case whose function is named `entry`.
///
/// If a language was `asked` for, code in any other is no answer. `starters` are the sources of
/// the case's broken code, in every language.
pub fn find_code(
    reply: &str,
    entry: &str,
    asked: Option<Language>,
    starters: &[&str],
) -> Result<FoundCode, NoCode> {
    let reply = text::decode(reply.as_bytes());
    let spoken = spoken_part(&reply);
    let blocks = split_into_blocks(spoken.text);
    let solvers = solver_blocks(&blocks, entry, asked);
    let Some(&SolverBlock { block, language }) = choose(&solvers, entry, asked, starters) else {
        let why = match (solvers.last(), asked) {
            (Some(last), Some(asked)) => {
                format!("the reply defines {entry} in {}, but {asked} was asked for", last.language)
            }
            _ => why_no_function(spoken.text, &blocks, entry, asked),
        };
        tracing::debug!(why, ends_in_reasoning = spoken.ends_in_reasoning, "chose no block");
        return Err(NoCode { why, cut_off: spoken.ends_in_reasoning });
    };

    let is_whole_reply = blocks.len() == 1 && block.text.trim_end() == spoken.text.trim_end();
    let extraction = match block.fencing {
        Fencing::Unfenced if is_whole_reply => Extraction::Whole,
        Fencing::Unfenced => Extraction::Unfenced,
        Fencing::Closed => Extraction::Fence,
        Fencing::LeftOpen => Extraction::OpenFence,
    };
    let source = match extraction {
        Extraction::Whole => spoken.text.to_owned(),
        Extraction::Unfenced => block.text.clone(),
        Extraction::Fence | Extraction::OpenFence => {
            with_helpers(&block.text, entry, language, &blocks)
        }
    };
    if source.len() as u64 > language.size_limit() {
        let why = format!("the code is over the size limit of {} MiB", language.size_limit() / MIB);
        return Err(NoCode { why, cut_off: false });
    }
    Ok(FoundCode { code: Code::new(language, source.as_bytes()), extraction })
}

/// Every part of a reply that may be graded as code, whatever the case and the language.
pub fn code_blocks(reply: &str) -> Vec<String> {
    let reply = text::decode(reply.as_bytes());
    let mut blocks = split_into_blocks(spoken_part(&reply).text);
    blocks.retain(|block| {
        block.fencing != Fencing::Unfenced
            || Language::SOURCE.into_iter().any(|language| may_be_an_answer(block, language))
    });
    blocks.into_iter().map(|block| block.text).collect()
}

/// Whether a block defines a function that some case could ask for.
fn may_be_an_answer(block: &ReplyBlock, language: Language) -> bool {
    language::of(language).defines(&block.text, DEFAULT_ENTRY)
        || !language::functions(language, &block.text).is_empty()
}

/// The blocks that define the function `entry` in any language, in order.
fn solver_blocks<'a>(
    blocks: &'a [ReplyBlock],
    entry: &str,
    asked: Option<Language>,
) -> Vec<SolverBlock<'a>> {
    let mut solvers = Vec::new();
    for block in blocks {
        if let Some(language) = language::likeliest(&block.text, entry, asked, block.tag) {
            solvers.push(SolverBlock { block, language });
        }
    }
    solvers
}

/// The block of the greatest rank, among those in the language that was asked for.
fn choose<'a>(
    solvers: &'a [SolverBlock<'a>],
    entry: &str,
    asked: Option<Language>,
    starters: &[&str],
) -> Option<&'a SolverBlock<'a>> {
    let mut ranks = Vec::new();
    for (place, solver) in (1..).zip(solvers) {
        let language = solver.language;
        if asked.is_some_and(|asked| asked != language) {
            tracing::debug!(
                place,
                ?language,
                "a block defines the function, but in another language"
            );
            continue;
        }
        let rank = solver.rank(place, entry, starters);
        tracing::debug!(?language, ?rank, "a block defines the function");
        ranks.push(rank);
    }
    let best = ranks.into_iter().max()?;
    tracing::debug!(rank = ?best, among = solvers.len(), "chose the block of the greatest rank");
    Some(&solvers[best.place - 1])
}

impl SolverBlock<'_> {
    fn rank(&self, place: usize, entry: &str, starters: &[&str]) -> BlockRank {
        let support = language::of(self.language);
        let text = &self.block.text;
        // A model that quotes the broken code may change its comments and its layout.
        let essence = support.essence(text);
        let is_a_copy = starters.iter().any(|starter| support.essence(starter).contains(&essence));
        BlockRank {
            is_new: !is_a_copy,
            is_complete: !self.block.is_diff && !support.is_incomplete(text, entry),
            is_fenced: self.block.fencing != Fencing::Unfenced,
            place,
        }
    }
}

/// What to say of a reply in which no block defines the function.
fn why_no_function(
    reply: &str,
    blocks: &[ReplyBlock],
    entry: &str,
    asked: Option<Language>,
) -> String {
    if is_a_bare_body(reply) {
        return format!("this is a bare body; the sample must define the whole of {entry}");
    }
    let mut functions = Vec::new();
    for block in blocks {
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

/// Whether a reply is the inside of a function, as a human-eval completion is.
fn is_a_bare_body(reply: &str) -> bool {
    let starts_inside = reply.starts_with([' ', '\t']) || reply.trim_start().starts_with("return");
    starts_inside && words(reply).any(|word| word == "return")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    const BROKEN: &str = "def solve(x: int) -> int:\n    return x  # the bug\n";
    const FIXED: &str = "def solve(x):\n    return 2 * x\n";
    const DRAFT: &str = "def solve(x):\n    return 3 * x\n";

    fn fenced(code: &str) -> String {
        format!("```python\n{code}```\n")
    }

    fn answer(reply: &str) -> String {
        find_code(reply, "solve", None, &[BROKEN]).unwrap().code.source().to_owned()
    }

    #[test]
    fn the_extraction_says_where_the_answer_was() {
        for (reply, name) in [
            (FIXED.to_owned(), "whole"),
            (format!("<think>{DRAFT}</think>{FIXED}"), "whole"),
            (format!("Here is the fix:\n{FIXED}That is all."), "unfenced"),
            (fenced(FIXED).replace('\n', "\r\n"), "fence"),
            (format!("```python\n{FIXED}"), "open_fence"),
        ] {
            let found = find_code(&reply, "solve", None, &[]).unwrap();
            assert_eq!((found.extraction.name(), found.code.source()), (name, FIXED));
        }
    }

    #[test]
    fn a_new_block_beats_a_complete_one_which_beats_a_fenced_one_which_beats_a_later_one() {
        let outline = "def solve(x):\n    pass\n";
        assert_eq!(answer(&(fenced(outline) + &fenced(BROKEN))), outline);
        assert_eq!(answer(&(FIXED.to_owned() + &fenced(outline))).trim_end(), FIXED.trim_end());
        assert_eq!(answer(&(fenced(FIXED) + DRAFT)), FIXED);
        assert_eq!(answer(&(fenced(DRAFT) + &fenced(FIXED))), FIXED);
    }

    #[test]
    fn the_answer_is_the_block_with_the_cases_own_function() {
        let helper = "def keep(seen, x):  # add one\n    seen.add(x)\n";
        let own = "def add(x):\n    return keep(set(), x)\n";
        let reply = [helper, own, FIXED, "print(add(1))\n"].map(fenced).concat();
        let found = find_code(&reply, "add", None, &[]).unwrap();
        assert_eq!(found.code.source(), format!("{helper}\n{own}"));
        assert_eq!(code_blocks(own).len(), 1);
    }

    #[test]
    fn the_broken_code_is_the_answer_if_nothing_else_is() {
        assert_eq!(answer(&fenced(BROKEN)), BROKEN);
    }

    #[test]
    fn a_reply_without_an_answer_says_why() {
        let huge = format!("def solve(): return '{}'", "a".repeat(2 * MIB as usize));
        for (reply, asked, why) in [
            (
                "def f(): pass\ndef solv(x): pass",
                None,
                "there is no function named solve; the nearest is solv",
            ),
            ("I cannot.", None, "the reply has no code that defines solve"),
            ("    return 2 * x", None, "this is a bare body; the sample must define the whole"),
            (FIXED, Some(Language::Rust), "the reply defines solve in Python, but Rust was asked"),
            (&huge, None, "the code is over the size limit of 2 MiB"),
        ] {
            let no_code = find_code(reply, "solve", asked, &[]).unwrap_err();
            assert!(no_code.why.starts_with(why) && !no_code.cut_off, "{no_code:?}");
        }
        assert!(find_code(&format!("<think>{FIXED}"), "solve", None, &[]).unwrap_err().cut_off);
    }

    #[test]
    fn no_aside_in_any_place_changes_the_answer() {
        let asides = [
            "The loop was off by one.\n".to_owned(),
            "## Why\n- `solve` returned x\n".to_owned(),
            fenced(BROKEN),
            fenced("def solve(x):\n    return x\n"),
            fenced("print(solve(3))\n"),
            fenced("def solve(x):\n    ...\n"),
            format!("```diff\n{DRAFT}```\n"),
            "~~~text\n6\n~~~\n".to_owned(),
        ];
        let mut random = Random::new(0, "asides");
        for _ in 0..100 {
            let mut parts = vec![fenced(FIXED)];
            for _ in 0..random.below(6) {
                parts.push(random.pick(&asides).clone());
            }
            random.shuffle(&mut parts);
            assert_eq!(answer(&parts.concat()), FIXED, "{parts:?}");
        }
    }
}
