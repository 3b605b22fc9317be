//! What can be told of source text without compiling it: what it defines, and what it refers to.

use std::collections::BTreeSet;

use super::naming::{is_header, language_of};
use super::tree::{Entry, Obstacle};
use crate::build::tokens;
use crate::submission::Language;
use crate::text;

/// A submitter's source file, header or library.
pub struct Source<'a> {
    pub entry: &'a Entry,
    /// None for a header.
    pub language: Option<Language>,
    /// Empty for a library, which is not read until its turn.
    pub text: Result<String, Obstacle>,
}

impl<'a> Source<'a> {
    pub fn read(entry: &'a Entry) -> Option<Source<'a>> {
        let language = language_of(&entry.name);
        let text = match language {
            _ if entry.is_ignored() || (language.is_none() && !is_header(&entry.name)) => {
                return None;
            }
            Some(Language::Prebuilt) => Ok(String::new()),
            _ => entry.read(Language::C.size_limit()).map(|bytes| text::decode(&bytes)),
        };
        Some(Source { entry, language, text })
    }

    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// It defines `solve`, or nothing shows that it does not.
    pub fn may_be_an_answer(&self) -> bool {
        match self.language {
            Some(language) => {
                language == Language::Prebuilt
                    || self.text.is_err()
                    || (defines_solve(self.text(), language)
                        && (language != Language::Python || self.text().contains("def solve")))
            }
            None => false,
        }
    }
}

pub fn defines_solve(text: &str, language: Language) -> bool {
    text.contains("solve") && definitions(text, language).contains("solve")
}

/// The functions that have a body here; also Rust's constants and types, and Python's top-level names.
pub fn definitions(text: &str, language: Language) -> BTreeSet<&str> {
    if language == Language::Python {
        let defined = |line| {
            let line: &str = line;
            let function = line.strip_prefix("def ").and_then(|rest| rest.split_once('('));
            let class = || line.strip_prefix("class ")?.split_once(['(', ':']);
            let assigned = || line.split_once('=').filter(|(_, value)| !value.starts_with('='));
            let name = function
                .or_else(class)
                .map(|(name, _)| name.trim())
                .or_else(|| Some(assigned()?.0.trim_end()))?;
            name.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
        };
        return text.lines().filter_map(defined).collect();
    }
    let words = tokens(text, language);
    let defined = |at: usize| match (language, &words[at..]) {
        (Language::Rust, ["fn", name, "(" | "<", rest @ ..]) => {
            // A declaration ends in `;` where a definition opens its body. An array's type has one too.
            let ends = |pair: &[&str]| {
                pair[0] == "{" || (pair[0] == ";" && !pair[1].starts_with(char::is_numeric))
            };
            let end = rest
                .windows(2)
                .take(200)
                .find(|pair| ends(pair))
                .map_or(rest.last().copied(), |pair| Some(pair[0]));
            (end != Some(";")).then_some(*name)
        }
        (Language::Rust, ["const" | "struct" | "enum", name, ..]) => {
            Some(*name).filter(|&name| name != "fn")
        }
        (Language::Rust, ["export_name", "=", "\"solve\"", ..]) => Some("solve"),
        (Language::Rust, _) => None,
        (_, [before, name, "(", rest @ ..])
            if *before != "fn" && !matches!(*name, "if" | "for" | "while" | "switch") =>
        {
            // A body opens before any statement ends. A call inside a condition has a bracket too many.
            let head = rest
                .iter()
                .take(200)
                .position(|&word| word == "{" || word == ";")
                .map(|end| &rest[..=end])?;
            let count = |bracket| head.iter().filter(|&&word| word == bracket).count();
            (head.ends_with(&["{"]) && count(")") == count("(") + 1 && *before != "def")
                .then_some(*name)
        }
        _ => None,
    };
    (0..words.len()).filter_map(defined).collect()
}

/// Every run of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
