//! Which Rust solvers may be compiled as modules of one crate.

use std::collections::BTreeSet;

use super::tokens::{is_balanced, tokens};
use crate::code::{Code, Language};

/// Larger sources gain little, and could take a different time to optimise than not to.
const MAX_SOURCE: usize = 16 << 10;

/// Words by which code can reach out of its module, or tell that it is in one.
#[rustfmt::skip]
const ALONE: &[&str] = &[
    "extern", "crate", "super", "static", "macro_rules", "$", "asm", "global_asm",
    "naked_asm", "module_path", "type_name", "type_name_of_val", "TypeId", "type_id", "Location",
    "location", "Backtrace", "include", "include_str", "include_bytes", "env", "option_env", "file",
];
const ATTRIBUTES: [&str; 8] =
    ["allow", "warn", "derive", "inline", "must_use", "default", "doc", "test"];
/// Words by which code can have undefined behaviour, or can learn an address.
const UNCHECKED: [&str; 6] = ["unsafe", "ptr", "as_ptr", "as_mut_ptr", "into_raw", "Pointer"];

/// Whether the code could behave one way when it is optimised and linked alone, and another way when
/// it is not. Such code is always built in full, so that it has one verdict.
pub fn can_tell_its_route(words: &[&str]) -> bool {
    let functions: BTreeSet<&str> =
        words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    (0..words.len()).any(|at| match &words[at..] {
        ["*", "const" | "mut", ..] | ["&", "raw", "const" | "mut", ..] => true,
        [function, "as", ..] if functions.contains(function) => true,
        [text, ..] if text.starts_with('"') => text.contains(":p}") || text.contains(":#p}"),
        _ => UNCHECKED.contains(&words[at]),
    })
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
    if can_tell_its_route(&words) {
        return false;
    }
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
    // An unclosed bracket stops the compiler before it has read the other modules.
    is_balanced(&words) && implemented.iter().all(|name| own_types.contains(name))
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
pub fn without_tests<'a>(words: &[&'a str]) -> Vec<&'a str> {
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
            "fn solve() { unsafe {} }",
            "fn solve() -> usize { solve as usize }",
            "fn solve(x: f64) -> usize { &x as *const f64 as usize }",
            "fn solve(x: f64) -> String { format!(\"{:p}\", &x) }",
            "#[no_mangle] fn sin() {}",
            "#![no_std]",
            "mod other;",
            "fn solve((x: f64) {}",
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
