//! A submitter's source files, read into memory.

use std::cell::OnceCell;

use super::entry::{Entry, Obstacle};
use super::naming::{is_header, language_of};
use crate::code::{Language, MAX_SOURCE_FILE};
use crate::files::MIB;
use crate::language::{self, LanguageSupport, Symbols};
use crate::text;

/// How much of one submitter's source is held in memory.
pub const MAX_SOURCE: u64 = 256 * MIB;

/// A submitter's source file, header or library.
pub struct Source<'a> {
    pub entry: &'a Entry,
    /// The entry's place among the submitter's files. This is the file's identity, since two files
    /// of an archive may have one path.
    pub place: usize,
    /// None for a header.
    pub language: Option<Language>,
    /// Empty for a library, which is not read until its turn.
    pub text: Result<String, Obstacle>,
    may_be_an_answer: OnceCell<bool>,
    symbols: OnceCell<Symbols>,
}

impl<'a> Source<'a> {
    /// Reads one entry by itself, unless it is no source file, header or library.
    pub fn read(entry: &'a Entry) -> Option<Source<'a>> {
        if is_source(entry) { Some(Source::new(entry, 0, text_of(entry))) } else { None }
    }

    /// The sources among `entries`, in their order.
    ///
    /// Once `limit` bytes have been read, the rest have an obstacle in place of their text. So the
    /// files that are likely to be an answer are read first, and then those nearest to the top.
    pub fn read_all(
        entries: &'a [Entry],
        limit: u64,
        is_likely_answer: impl Fn(&Entry) -> bool,
    ) -> Vec<Source<'a>> {
        let unread = Obstacle::over_limit(&format!("{} MiB of source in all", limit / MIB));
        let mut sources = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            if is_source(entry) {
                sources.push(Source::new(entry, place, Err(unread.clone())));
            }
        }
        let mut reading_order: Vec<&mut Source> = sources.iter_mut().collect();
        reading_order.sort_by_cached_key(|source| {
            let depth = source.entry.name.matches('/').count();
            (!is_likely_answer(source.entry), depth)
        });
        let mut bytes_read = 0;
        for source in reading_order {
            if bytes_read >= limit {
                break;
            }
            source.text = text_of(source.entry);
            bytes_read += source.text().len() as u64;
        }
        sources
    }

    fn new(entry: &'a Entry, place: usize, text: Result<String, Obstacle>) -> Source<'a> {
        Source {
            entry,
            place,
            language: language_of(&entry.name),
            text,
            may_be_an_answer: OnceCell::new(),
            symbols: OnceCell::new(),
        }
    }

    /// The file's text, which is empty if the file was not read.
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Whether the file is a prebuilt library.
    pub fn is_library(&self) -> bool {
        is_library(self.entry)
    }

    /// The limit that kept the file from being read, if one did.
    pub fn limit(&self) -> Option<&Obstacle> {
        match &self.text {
            Err(obstacle) if obstacle.is_limit() => Some(obstacle),
            _ => None,
        }
    }

    /// Whether the file defines `solve`, or nothing shows that it does not. A header is never an answer.
    pub fn may_be_an_answer(&self) -> bool {
        let Some(language) = self.language else { return false };
        *self.may_be_an_answer.get_or_init(|| {
            self.text.is_err()
                || language::of(language).may_be_an_answer(self.text(), crate::value::DEFAULT_ENTRY)
        })
    }

    /// The names by which the file is linked with other files, as `linker`'s language reads them.
    pub fn symbols(&self, linker: &dyn LanguageSupport) -> &Symbols {
        self.symbols.get_or_init(|| linker.symbols(self.text()))
    }
}

fn is_source(entry: &Entry) -> bool {
    !entry.is_ignored() && (language_of(&entry.name).is_some() || is_header(&entry.name))
}

fn is_library(entry: &Entry) -> bool {
    language_of(&entry.name).is_some_and(|language| !language.is_source())
}

fn text_of(entry: &Entry) -> Result<String, Obstacle> {
    if is_library(entry) {
        return Ok(String::new());
    }
    entry.read(MAX_SOURCE_FILE).map(|bytes| text::decode(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::entry::Content;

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
