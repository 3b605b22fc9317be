//! What can be told of source text without compiling it: what it defines, and what it refers to.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::naming::{is_header, language_of};
use super::tree::{Cause, Entry, Obstacle};
use crate::build::tokens;
use crate::code::Language;
use crate::files::MIB;
use crate::text;

/// How much of one submitter's source is held in memory.
pub const MAX_SOURCE: u64 = 256 * MIB;

/// A submitter's source file, header or library.
pub struct Source<'a> {
    pub entry: &'a Entry,
    /// None for a header.
    pub language: Option<Language>,
    /// Empty for a library, which is not read until its turn.
    pub text: Result<String, Obstacle>,
    may_be_an_answer: OnceCell<bool>,
    symbols: OnceCell<Symbols>,
}

/// The names by which one C or C++ file is linked with another.
pub struct Symbols {
    pub functions: BTreeSet<String>,
    /// Whatever is assigned to or indexed, which takes in every variable that it defines.
    pub variables: BTreeSet<String>,
    /// The words of its `extern` declarations.
    pub externs: BTreeSet<String>,
}

impl<'a> Source<'a> {
    pub fn read(entry: &'a Entry) -> Option<Source<'a>> {
        is_source(entry).then(|| Source::with_text(entry, text_of(entry)))
    }

    /// The sources among `entries`, in their order.
    ///
    /// Once `limit` bytes have been read, the rest have an obstacle in place of their text. So those
    /// that are `likely` to be an answer are read first, and then those nearest to the top.
    pub fn read_all(
        entries: &'a [Entry],
        limit: u64,
        likely: impl Fn(&Entry) -> bool,
    ) -> Vec<Source<'a>> {
        let unread = Obstacle::over_limit(&format!("{} MiB of source in all", limit / MIB));
        let entries = entries.iter().filter(|entry| is_source(entry));
        let mut sources: Vec<Source> =
            entries.map(|entry| Source::with_text(entry, Err(unread.clone()))).collect();
        let mut in_turn: Vec<&mut Source> = sources.iter_mut().collect();
        in_turn.sort_by_cached_key(|source| {
            (!likely(source.entry), source.entry.name.matches('/').count())
        });
        let mut bytes = 0;
        for source in in_turn {
            if bytes >= limit {
                break;
            }
            source.text = text_of(source.entry);
            bytes += source.text().len() as u64;
        }
        sources
    }

    fn with_text(entry: &'a Entry, text: Result<String, Obstacle>) -> Source<'a> {
        let language = language_of(&entry.name);
        Source {
            entry,
            language,
            text,
            may_be_an_answer: OnceCell::new(),
            symbols: OnceCell::new(),
        }
    }

    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// The limit that kept it from being read, if one did.
    pub fn limit(&self) -> Option<&Obstacle> {
        self.text.as_ref().err().filter(|obstacle| obstacle.cause == Cause::Limit)
    }

    /// It defines `solve`, or nothing shows that it does not.
    pub fn may_be_an_answer(&self) -> bool {
        *self.may_be_an_answer.get_or_init(|| match self.language {
            Some(language) => {
                language == Language::Prebuilt
                    || self.text.is_err()
                    || (defines_solve(self.text(), language)
                        && (language != Language::Python || self.text().contains("def solve")))
            }
            None => false,
        })
    }

    pub fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| {
            let text = self.text();
            let all = tokens(text, Language::C);
            let variables = all.windows(2).filter(|pair| matches!(pair[1], "=" | "["));
            let declarations = text.split("extern").skip(1);
            let externs =
                declarations.flat_map(|after| words(after.split(';').next().unwrap_or("")));
            Symbols {
                functions: definitions(text, Language::C).into_iter().map(str::to_owned).collect(),
                variables: variables.map(|pair| pair[0].to_owned()).collect(),
                externs: externs.map(str::to_owned).collect(),
            }
        })
    }
}

fn is_source(entry: &Entry) -> bool {
    !entry.is_ignored() && (language_of(&entry.name).is_some() || is_header(&entry.name))
}

fn text_of(entry: &Entry) -> Result<String, Obstacle> {
    if language_of(&entry.name) == Some(Language::Prebuilt) {
        return Ok(String::new());
    }
    entry.read(Language::C.size_limit()).map(|bytes| text::decode(&bytes))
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
    let ahead = look_ahead(&words, language);
    let defined = |at: usize| match (language, &words[at..]) {
        (Language::Rust, ["fn", name, "(" | "<", ..]) => {
            // A declaration ends in `;` where a definition opens its body.
            (ahead[at + 3].end != Some(";")).then_some(*name)
        }
        (Language::Rust, ["const" | "struct" | "enum", name, ..]) => {
            Some(*name).filter(|&name| name != "fn")
        }
        (Language::Rust, ["export_name", "=", "\"solve\"", ..]) => Some("solve"),
        (Language::Rust, _) => None,
        (_, [before, name, "(", ..])
            if *before != "fn" && !matches!(*name, "if" | "for" | "while" | "switch") =>
        {
            // A body opens before any statement ends. A call inside a condition has a bracket too many.
            let Ahead { end, closed } = ahead[at + 3];
            (end == Some("{") && closed == 1 && *before != "def").then_some(*name)
        }
        _ => None,
    };
    (0..words.len()).filter_map(defined).collect()
}

/// What follows a token, up to where a body opens or a statement ends.
#[derive(Clone, Copy, Default)]
struct Ahead {
    /// `{` or `;`, unless the text ends first.
    end: Option<&'static str>,
    /// How many more round brackets close than open.
    closed: isize,
}

/// What lies ahead from each token on, and from the end. One pass serves a signature of any length.
fn look_ahead(words: &[&str], language: Language) -> Vec<Ahead> {
    let mut ahead = vec![Ahead::default(); words.len() + 1];
    for at in (0..words.len()).rev() {
        let next = ahead[at + 1];
        ahead[at] = match words[at..] {
            // The type of a Rust array, as in `[f64; 3]`.
            [";", length, ..]
                if language == Language::Rust && length.starts_with(char::is_numeric) =>
            {
                next
            }
            [";", ..] => Ahead { end: Some(";"), closed: 0 },
            ["{", ..] => Ahead { end: Some("{"), closed: 0 },
            ["(", ..] => Ahead { closed: next.closed - 1, ..next },
            [")", ..] => Ahead { closed: next.closed + 1, ..next },
            _ => next,
        };
    }
    ahead
}

/// Every run of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::tree::Content;

    #[test]
    fn a_signature_may_be_of_any_length() {
        let c = format!("int f({}int z)", "int a, ".repeat(100));
        assert!(definitions(&format!("{c} {{ return 0; }}"), Language::C).contains("f"));
        assert!(definitions(&format!("{c}; int x = {{0}};"), Language::C).is_empty());
        let rust = format!("fn f({})", "a: [u8; 2], ".repeat(100));
        assert!(definitions(&format!("{rust} {{}} use a;"), Language::Rust).contains("f"));
        assert!(definitions(&format!("trait T {{ {rust}; }}"), Language::Rust).is_empty());
    }

    #[test]
    fn the_likely_and_the_shallow_are_read_before_the_limit_is_reached() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, vec![b' '; MIB as usize]).unwrap();
        let entries = ["a/data.py", "b/c/solve.py", "top.py"]
            .map(|name| Entry::new(name.to_owned(), Content::OnDisk(file.path().to_owned())));
        let sources = Source::read_all(&entries, 2 * MIB, |entry| entry.name.ends_with("solve.py"));
        let limits: Vec<_> = sources.iter().map(|s| s.limit().map(|limit| &*limit.why)).collect();
        assert_eq!(limits, [Some("it is over the limit of 2 MiB of source in all"), None, None]);
    }
}
