//! Pulling the answer out of a model's reply.
//!
//! A reply often quotes the broken code first and ends with a usage example, so neither the first,
//! the longest nor the last block is safe. The answer is the last block that defines `solve` and is
//! no mere copy of the broken code.

use super::fences::{Block, blocks};
use crate::build::tokens;
use crate::code::{Code, Language};
use crate::intake::source::{defines_solve, definitions, words};
use crate::suite::Case;
use crate::text;

const REASONING: [&str; 3] = ["think", "thinking", "reasoning"];

/// Why a reply has no answer.
pub struct Nothing {
    pub why: String,
    pub cut_off: bool,
}

/// The code, and the name of the rule that found it.
pub fn code(
    whole: &str,
    asked: Option<Language>,
    case: &Case,
) -> Result<(Code, &'static str), Nothing> {
    let whole = text::decode(whole.as_bytes());
    let (reply, still_thinking) = after_reasoning(&whole);
    let all = blocks(reply);
    let found: Vec<(usize, Language)> = all
        .iter()
        .enumerate()
        .filter_map(|(i, block)| Some((i, language(block, asked)?)))
        .collect();
    let usable = found.iter().filter(|(_, language)| asked.is_none_or(|asked| asked == *language));
    let rank = |(i, language): &&(usize, Language)| {
        (
            !is_a_copy(&all[*i].text, *language, case),
            !is_a_fragment(&all[*i], *language),
            all[*i].fenced.is_some(),
            *i,
        )
    };
    let Some(&(chosen, language)) = usable.max_by_key(rank) else {
        let why = match (found.last(), asked) {
            (Some((_, other)), Some(asked)) => {
                format!("the reply defines solve in {other}, but {asked} was asked for")
            }
            _ if words(reply).any(|word| word == "return")
                && (reply.starts_with([' ', '\t']) || reply.trim_start().starts_with("return")) =>
            {
                "this is a bare body; the sample must define the whole of solve".to_owned()
            }
            _ => "the reply has no code that defines solve".to_owned(),
        };
        return Err(Nothing { why, cut_off: still_thinking });
    };
    let block = &all[chosen];
    let (source, rule) = match block.fenced {
        None if all.len() == 1 && block.text.trim_end() == reply.trim_end() => {
            (reply.to_owned(), "whole")
        }
        None => (block.text.clone(), "unfenced"),
        Some(closed) => {
            (with_helpers(&all, &block.text, language), if closed { "fence" } else { "open_fence" })
        }
    };
    match source.len() as u64 > language.size_limit() {
        true => Err(Nothing {
            why: format!("the code is over the size limit of {} MiB", language.size_limit() >> 20),
            cut_off: false,
        }),
        false => Ok((Code::new(language, source.as_bytes()), rule)),
    }
}

/// Every part of a reply that may be graded as code, whatever the case and the language.
pub fn code_blocks(whole: &str) -> Vec<String> {
    let whole = text::decode(whole.as_bytes());
    let (reply, _) = after_reasoning(&whole);
    let mut all = blocks(reply);
    all.retain(|block| block.fenced.is_some() || language(block, None).is_some());
    all.into_iter().map(|block| block.text).collect()
}

/// What follows the last closing tag, whether or not anything opened it; and whether one is still open.
fn after_reasoning(reply: &str) -> (&str, bool) {
    // A tag in quotes is a string in the code.
    let places = |tag: String| {
        let all = reply.match_indices(&tag).map(|(at, _)| at..at + tag.len());
        all.filter(|place| {
            !reply[..place.start].ends_with(['"', '\'', '`'])
                || !reply[place.end..].starts_with(['"', '\'', '`'])
        })
        .collect::<Vec<_>>()
    };
    let start = REASONING
        .iter()
        .flat_map(|tag| places(format!("</{tag}>")))
        .map(|place| place.end)
        .max()
        .unwrap_or(0);
    let opened = REASONING
        .iter()
        .flat_map(|tag| places(format!("<{tag}>")))
        .map(|place| place.start)
        .filter(|&at| at >= start)
        .min();
    let rest = &reply[start..opened.unwrap_or(reply.len())];
    (if start > 0 { rest.trim_start_matches(' ') } else { rest }, opened.is_some())
}

/// The language in which a block defines `solve`: the one asked for, the fence's, or the code's own.
fn language(block: &Block, asked: Option<Language>) -> Option<Language> {
    const ONLY_CPP: [&str; 9] = [
        "std::",
        "extern \"C\"",
        "namespace ",
        "template",
        "_cast<",
        "auto ",
        "constexpr",
        "<cmath>",
        "<cstd",
    ];
    let c_like = if ONLY_CPP.iter().any(|sign| block.text.contains(sign)) {
        Language::Cpp
    } else {
        Language::C
    };
    let mut likeliest = asked
        .into_iter()
        .chain(block.tag.map(|tag| if tag == Language::C { c_like } else { tag }))
        .chain([Language::Python, Language::Rust, c_like]);
    likeliest.find(|&language| defines_solve(&block.text, language))
}

/// Whether a block is the broken code, or a part of it, whatever its comments and layout.
fn is_a_copy(block: &str, language: Language, case: &Case) -> bool {
    let essence = |text: &str| match language {
        Language::Python => {
            // Indentation is meaning, and moving a line out of a loop may be the whole repair.
            let code =
                text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_end());
            // A quotation often drops the annotations, so headers are left out.
            let mut in_header = false;
            let in_a_body = |line: &&str| {
                let is_header = in_header || line.starts_with("def ");
                in_header = is_header && !line.contains("):") && !line.ends_with(':');
                !is_header || !(in_header || line.ends_with(':'))
            };
            code.filter(|line| !line.is_empty()).filter(in_a_body).collect::<Vec<_>>().join("\n")
        }
        _ => tokens(text, language).into_iter().filter(|&word| word != "pub").collect(),
    };
    let own = essence(block);
    case.starters().any(|starter| essence(starter.source()).contains(&own))
}

/// A diff, an outline or code that stops short. It is the answer only if nothing better is there.
fn is_a_fragment(block: &Block, language: Language) -> bool {
    let text = &block.text;
    let elided = text
        .lines()
        .map(|line| line.trim().trim_start_matches(['/', '#', '*', ' ']))
        .any(|line| line.starts_with("..."));
    let stops_short = match language {
        Language::Python => {
            let from_solve = text.rsplit("def solve").next().unwrap_or_default();
            !words(from_solve).any(|word| matches!(word, "return" | "yield" | "lambda"))
        }
        _ => {
            tokens(text, language)
                .iter()
                .map(|&word| i32::from(word == "{") - i32::from(word == "}"))
                .sum::<i32>()
                != 0
        }
    };
    block.is_diff || stops_short || (elided && language != Language::Python)
}

/// A reply may give imports, constants and helpers in blocks of their own.
fn with_helpers(all: &[Block], answer: &str, language: Language) -> String {
    let mut source = answer.to_owned();
    let alike = all.iter().filter(|block| {
        block.fenced == Some(true) && !block.is_diff && block.tag.is_none_or(|tag| tag == language)
    });
    // A block that so much as mentions solve is a draft or an example.
    for block in alike.rev().take(8).filter(|block| words(&block.text).all(|word| word != "solve"))
    {
        let (own, theirs) = (definitions(&source, language), definitions(&block.text, language));
        // Names that are not called, and not in capitals, are the variables of a quoted line.
        let is_used = |name: &&str| {
            source.contains(&format!("{name}("))
                || (name.len() > 1
                    && name.starts_with(char::is_uppercase)
                    && words(&source).any(|word| word == *name))
        };
        let is_import = |line: &str| {
            ["import ", "from ", "#include"].iter().any(|start| line.starts_with(start))
        };
        if (theirs.is_disjoint(&own) && theirs.iter().any(is_used))
            || block.text.lines().all(|line| is_import(line) || line.trim().is_empty())
        {
            source = format!("{}\n{source}", block.text);
        }
    }
    source
}
