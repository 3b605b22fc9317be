//! Which Rust solvers may be built unoptimised, and which may be modules of one crate.

use std::collections::BTreeSet;

use super::outline::{self, item_so_far};
use crate::code::Code;
use crate::language::lexer::is_balanced;

/// Larger sources gain little, and could take a different time to optimise than not to.
const MAX_SOURCE: usize = 16 << 10;

/// Words by which code can reach out of its module, or tell that it is in one.
#[rustfmt::skip]
const REACHES_OUT: &[&str] = &[
    "extern", "crate", "super", "static", "macro_rules", "$", "asm", "global_asm",
    "naked_asm", "module_path", "type_name", "type_name_of_val", "TypeId", "type_id", "Location",
    "location", "Backtrace", "include", "include_str", "include_bytes", "env", "option_env", "file",
];
/// The attributes that mean the same wherever their item is.
const HARMLESS_ATTRIBUTES: [&str; 8] =
    ["allow", "warn", "derive", "inline", "must_use", "default", "doc", "test"];
/// Words by which code can have undefined behaviour, or can learn an address.
const UNCHECKED: [&str; 6] = ["unsafe", "ptr", "as_ptr", "as_mut_ptr", "into_raw", "Pointer"];

/// Whether code could behave one way when it is optimised and linked alone, and another way when it
/// is not. Such code is always built in full, so that it has one verdict.
pub fn can_tell_its_route(tokens: &[&str]) -> bool {
    let functions: BTreeSet<&str> =
        tokens.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    (0..tokens.len()).any(|at| match &tokens[at..] {
        ["*", "const" | "mut", ..] | ["&", "raw", "const" | "mut", ..] => true,
        [function, "as", ..] if functions.contains(function) => true,
        [text, ..] if text.starts_with('"') => text.contains(":p}") || text.contains(":#p}"),
        _ => UNCHECKED.contains(&tokens[at]),
    })
}

/// Whether the code would mean the same as a module among others, and could not affect them.
pub fn can_share(code: &Code) -> bool {
    code.helpers.is_empty() && keeps_to_its_module(code.source())
}

/// Whether source text, which is a solver or a prelude, has no dealings with the rest of its crate.
pub fn keeps_to_its_module(source: &str) -> bool {
    if source.len() > MAX_SOURCE {
        return false;
    }
    let tokens = without_tests(&outline::tokens(source));
    // An unclosed bracket stops the compiler before it has read the other modules.
    is_balanced(&tokens)
        && !can_tell_its_route(&tokens)
        && !(0..tokens.len()).any(|at| reaches_out(&tokens[..at], tokens[at], &tokens[at + 1..]))
        && implements_only_its_own_types(&tokens)
}

/// Whether a token, between those `before` and `after` it, could reach out of its module.
fn reaches_out(before: &[&str], token: &str, after: &[&str]) -> bool {
    match token {
        "static" if before.ends_with(&["'"]) => false,
        "crate" if before.ends_with(&["pub", "("]) && after.starts_with(&[")"]) => false,
        // HumanEvalPack imports it in every task. Code that uses it must name it again.
        "TypeId" if is_only_imported(before, after) => false,
        "#" => match after {
            ["[", name, ..] => !HARMLESS_ATTRIBUTES.contains(name),
            ["!", "[", "allow" | "warn", ..] => false,
            _ => true,
        },
        // A module with no body here is in another file.
        "mod" => after.get(1) != Some(&"{"),
        _ => REACHES_OUT.contains(&token) || token.starts_with("mutagrade") || is_doubtful(token),
    }
}

/// Whether the name between these tokens ends a path in a `use`, and is not renamed there.
fn is_only_imported(before: &[&str], after: &[&str]) -> bool {
    let mut earlier = before.iter().rev();
    let start = earlier.find(|token| matches!(**token, "use" | ";" | "=" | "<" | "("));
    start == Some(&"use") && matches!(after, ["," | "}" | ";", ..])
}

/// Whether every `impl Trait for Type` is at the top level, and for a type that is defined there.
///
/// An impl for someone else's type is seen by the whole crate's type inference.
fn implements_only_its_own_types(tokens: &[&str]) -> bool {
    let mut own_types = BTreeSet::new();
    let mut implemented = BTreeSet::new();
    let mut depth = 0usize;
    for at in 0..tokens.len() {
        match &tokens[at..] {
            ["{" | "(" | "[", ..] => depth += 1,
            ["}" | ")" | "]", ..] => depth = depth.saturating_sub(1),
            // `#[test]` removes the item that it is on.
            ["struct" | "enum", name, ..]
                if depth == 0 && !item_so_far(&tokens[..at]).contains(&"test") =>
            {
                own_types.insert(*name);
            }
            ["impl", after @ ..] => {
                let head = after.split(|&token| token == "{" || token == ";").next();
                let head = head.unwrap_or_default();
                for place in (0..head.len()).filter(|&place| head[place] == "for") {
                    let ([name] | [name, "<", ..]) = head[place + 1..] else { return false };
                    let is_a_parameter = head[..place].contains(&name);
                    if depth > 0 || is_a_parameter {
                        return false;
                    }
                    implemented.insert(name);
                }
            }
            _ => {}
        }
    }
    implemented.is_subset(&own_types)
}

/// Whether rustc might split a token otherwise than the lexer does: a raw string, or a foreign word.
fn is_doubtful(token: &str) -> bool {
    !token.starts_with(['"', '\'']) && (token.contains('"') || !token.is_ascii())
}

/// The tokens without each `#[cfg(test)] mod name { ... }`, which the compiler drops too.
pub fn without_tests<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    let mut rest = tokens;
    while let Some((&first, after)) = rest.split_first() {
        if let ["#", "[", "cfg", "(", "test", ")", "]", "mod", _, "{", body @ ..] = rest
            && let Some(after_module) = after_closing_brace(body)
        {
            rest = after_module;
        } else {
            kept.push(first);
            rest = after;
        }
    }
    kept
}

/// What follows the brace that closes `body`, if it is certain which brace that is.
fn after_closing_brace<'a, 'b>(body: &'a [&'b str]) -> Option<&'a [&'b str]> {
    let mut depth = 1;
    for (at, &token) in body.iter().enumerate() {
        match token {
            "{" => depth += 1,
            "}" if depth == 1 => return Some(&body[at + 1..]),
            "}" => depth -= 1,
            _ if is_doubtful(token) => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    #[test]
    fn only_code_that_keeps_to_its_module_may_share() {
        let shares = |source: &str| can_share(&Code::new(Language::Rust, source.as_bytes()));
        for source in [
            "#![allow(unused)] pub(crate) fn solve() -> &'static str { \"unsafe\" } // include super",
            "#[derive(Clone)] struct V; impl std::ops::Neg for V { } impl V { fn f() { for _ in 0..1 {} } }",
            "#[cfg(test)] mod tests { use super::*; #[test] fn t() { } } mod inner { }",
            "use std::any::{Any, TypeId};",
        ] {
            assert!(shares(source), "{source}");
        }
        for source in [
            "fn solve() { super::mutagrade_0::solve() }",
            "use crate::x;",
            "use std::any::TypeId as T;",
            "use std::any::*; type T = TypeId;",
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
