//! Many of one submitter's Rust solvers in one compiler run, each as a module.
//!
//! Starting `rustc` is most of the cost of a small solver. An error stands only if it is of a kind
//! that owes nothing to the rest of the crate, and names no other module. Otherwise the code is built
//! alone, so that no message can tell of a neighbour.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::tokens::tokens;
use super::workshop::Workshop;
use super::{BuildError, rust, rust_abi};
use crate::error::MachineError;
use crate::submission::{Code, Language};
use crate::value::Signature;

/// Larger sources gain little, and could take a different time to optimise than not to.
const MAX_SOURCE: usize = 16 << 10;
/// Each round drops the solvers that `rustc` complains of, and it finds some errors only after others.
const ROUNDS: usize = 6;

/// Words by which code can reach out of its module, or tell that it is in one.
#[rustfmt::skip]
const ALONE: &[&str] = &[
    "unsafe", "extern", "crate", "super", "static", "macro_rules", "$", "asm", "global_asm",
    "naked_asm", "module_path", "type_name", "type_name_of_val", "TypeId", "type_id", "Location",
    "location", "Backtrace", "include", "include_str", "include_bytes", "env", "option_env", "file",
];
const ATTRIBUTES: [&str; 8] =
    ["allow", "warn", "derive", "inline", "must_use", "default", "doc", "test"];

/// Syntax, an unknown name, a wrong count or type of arguments, a move, and a missing `mut`.
const LOCAL_ERRORS: [&str; 6] = ["", "E0425", "E0061", "E0308", "E0382", "E0384"];

/// A line of `--error-format=json`.
#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    code: Option<serde_json::Value>,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    is_primary: bool,
    line_end: usize,
}

/// What became of each member of a batch.
pub enum Member {
    Built {
        symbol: String,
        file: String,
    },
    /// The compiler complained of it. Its words are given if they are what it would say of it alone.
    Refused(Option<String>),
    /// The batch failed as a whole, which says nothing about it.
    Unknown,
}

/// Whether the code would mean the same as a module among others, and could not affect them.
pub fn can_share(code: &Code) -> bool {
    if code.language != Language::Rust
        || code.bytes().len() > MAX_SOURCE
        || !code.helpers.is_empty()
    {
        return false;
    }
    let words = without_tests(&tokens(code.source(), Language::Rust));
    let mut depth = 0usize;
    let (mut own_types, mut implemented) = (BTreeSet::<&str>::new(), Vec::new());
    for (at, &word) in words.iter().enumerate() {
        let (before, after) = (&words[..at], &words[at + 1..]);
        match word {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            "static" if before.ends_with(&["'"]) => {}
            "crate" if before.ends_with(&["pub", "("]) && after.starts_with(&[")"]) => {}
            "#" => match after {
                ["[", name, ..] | ["!", "[", name @ ("allow" | "warn"), ..]
                    if ATTRIBUTES.contains(name) => {}
                _ => return false,
            },
            "mod" if after.get(1) != Some(&"{") => return false,
            "struct" | "enum" if depth == 0 && !is_a_test(before) => {
                own_types.extend(after.first())
            }
            // An impl for someone else's type is seen by the whole crate's type inference.
            "impl" => {
                let head =
                    after.split(|&word| word == "{" || word == ";").next().unwrap_or_default();
                for (i, _) in head.iter().enumerate().filter(|(_, word)| **word == "for") {
                    match head[i + 1..] {
                        [name] | [name, "<", ..] if depth == 0 && !head[..i].contains(&name) => {
                            implemented.push(name)
                        }
                        _ => return false,
                    }
                }
            }
            _ if ALONE.contains(&word) || word.starts_with("mutagrade") || is_doubtful(word) => {
                return false;
            }
            _ => {}
        }
    }
    implemented.iter().all(|name| own_types.contains(name))
}

/// `#[test]` removes the item that it is on.
fn is_a_test(before: &[&str]) -> bool {
    before.iter().rev().take_while(|&&word| word != "}" && word != ";").any(|&word| word == "test")
}

/// A token that `rustc` might split otherwise than [`tokens`] does: a raw string, or a foreign word.
fn is_doubtful(word: &str) -> bool {
    !word.starts_with(['"', '\'']) && (word.contains('"') || !word.is_ascii())
}

/// Drops each `#[cfg(test)] mod name { ... }`, as the compiler will.
fn without_tests<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let (mut kept, mut rest) = (Vec::new(), words);
    while let Some((&first, after)) = rest.split_first() {
        if let ["#", "[", "cfg", "(", "test", ")", "]", "mod", _, "{", body @ ..] = rest {
            let mut depth = 1;
            let closes = |word: &&str| {
                depth += i32::from(*word == "{") - i32::from(*word == "}");
                depth == 0
            };
            if let Some(end) = body
                .iter()
                .position(closes)
                .filter(|&end| !body[..end].iter().any(|w| is_doubtful(w)))
            {
                rest = &body[end + 1..];
                continue;
            }
        }
        kept.push(first);
        rest = after;
    }
    kept
}

/// Gives the library, if any member built, and what became of each. All must pass [`can_share`].
pub fn build(
    shop: &Workshop,
    all: &[(&Code, &Signature)],
) -> Result<(Vec<u8>, Vec<Member>), MachineError> {
    let file = |i: usize| format!("your-submission-{i}.rs");
    let symbol = |i: usize| format!("{}_{i}", rust_abi::SYMBOL);
    let mut signatures: Vec<&Signature> = Vec::new();
    let mut glue = String::new();
    for (i, &(code, signature)) in all.iter().enumerate() {
        let shared = signatures.iter().position(|&known| known == signature).unwrap_or_else(|| {
            glue += &format!(
                "mod mutagrade_glue_{} {{\n{}}}\n",
                signatures.len(),
                rust_abi::glue(signature)
            );
            signatures.push(signature);
            signatures.len() - 1
        });
        let entry = rust_abi::entry(signature, &symbol(i));
        let wrapper =
            format!("mod mutagrade_wrapper {{ use crate::mutagrade_glue_{shared}::*;\n{entry}}}");
        shop.write(&file(i), &format!("{}\n{wrapper}\n", code.source()))?;
    }
    let mut members: Vec<Member> = all.iter().map(|_| Member::Unknown).collect();
    let mut left: BTreeSet<usize> = (0..all.len()).collect();
    for _ in 0..ROUNDS {
        let modules =
            left.iter().map(|&i| format!("#[path = \"{}\"] mod mutagrade_{i};\n", file(i)));
        shop.write("batch.rs", &(glue.clone() + &modules.collect::<String>()))?;
        let log = match rust::compile_unlinked(shop, "batch.rs", &["--error-format=json"]) {
            Ok(Ok(library)) => {
                left.into_iter()
                    .for_each(|i| members[i] = Member::Built { symbol: symbol(i), file: file(i) });
                return Ok((library, members));
            }
            Ok(Err(log)) => log,
            Err(BuildError::Code(_) | BuildError::NoShortcut) => break,
            Err(BuildError::Machine(cause)) => return Err(cause),
        };
        let mut refused: BTreeMap<usize, Option<String>> = BTreeMap::new();
        let diagnostics =
            log.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        for error in diagnostics.filter(|diagnostic| diagnostic.level == "error") {
            let number = |span: &Span| {
                span.file_name.strip_prefix("your-submission-")?.strip_suffix(".rs")?.parse().ok()
            };
            let Some(i) = error.spans.iter().filter(|span| span.is_primary).find_map(number) else {
                continue;
            };
            let words = error.rendered.replace(&file(i), &Language::Rust.working_name());
            let code =
                error.code.as_ref().and_then(|code| code["code"].as_str()).unwrap_or_default();
            // Beyond the source's last line is the entry point that was added to it.
            let lines = all.get(i).map_or(0, |(code, _)| code.source().lines().count());
            let is_local = LOCAL_ERRORS.contains(&code)
                && error.spans.iter().all(|span| span.line_end <= lines || number(span) != Some(i))
                && !["mutagrade", "your-submission-", "super::"].iter().any(|s| words.contains(s));
            let so_far = refused.entry(i).or_insert(Some(String::new()));
            *so_far = so_far.take().filter(|_| is_local).map(|earlier| earlier + &words);
        }
        refused.retain(|i, _| left.remove(i));
        refused.iter().for_each(|(&i, words)| members[i] = Member::Refused(words.clone()));
        if refused.is_empty() || left.is_empty() {
            break;
        }
    }
    Ok((Vec::new(), members))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_keeps_to_its_module_may_share() {
        let shares = |source: &str| can_share(&Code::new(Language::Rust, source.as_bytes()));
        for source in [
            "#![allow(unused)] pub(crate) fn solve() -> &'static str { \"unsafe\" } // include super",
            "#[derive(Clone)] struct V; impl std::ops::Neg for V { } impl V { fn f() { for _ in 0..1 {} } }",
            "#[cfg(test)] mod tests { use super::*; #[test] fn t() { } } mod inner { }",
        ] {
            assert!(shares(source), "{source}");
        }
        for source in [
            "fn solve() { super::mutagrade_0::solve() }",
            "use crate::x;",
            "#[no_mangle] fn sin() {}",
            "#![no_std]",
            "mod other;",
            "use std::include_str as read;",
            "struct V; impl From<V> for f64 { }",
            "mod a { struct f64; } impl From<V> for f64 { }",
            "#[cfg(test)] struct f64; impl From<V> for f64 { }",
            "struct T; impl<T> From<V> for T { }",
            "macro_rules! m { () => {} }",
            "static TABLE: [u8; 9] = [0; 9];",
            "const S: &str = stringify!('r\"\\\" \"); unsafe fn f() {} // \"",
        ] {
            assert!(!shares(source), "{source}");
        }
    }
}
