//! A submitter's source files, read into memory.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use super::entry::{Entry, Obstacle};
use super::naming::{MAX_NOTEBOOK, is_header, is_notebook, language_of};
use super::notebook::Notebook;
use crate::code::{Language, MAX_SOURCE_FILE};
use crate::files::MIB;
use crate::language::{self, LanguageSupport, Symbols};
use crate::text;

/// How much of one submitter's source is held in memory.
pub const MAX_SOURCE: u64 = 256 * MIB;
/// The first line of the kit's `selftest.py`, by which it is known under any name and for any case.
///
/// Kits that are in students' hands have this line, so it must not change.
pub const SELFTEST_MARK: &str = "# This is the self-test of a mutagrade kit, and not an answer.";

/// A submitter's source file, notebook, header or library.
pub struct Source<'a> {
    pub entry: &'a Entry,
    /// The entry's place among the submitter's files. This is the file's identity, since two files
    /// of an archive may have one path.
    pub place: usize,
    /// None for a header.
    pub language: Option<Language>,
    /// A notebook's text is its script. A library's is empty, since it is not read until its turn.
    pub text: Result<String, Obstacle>,
    /// The rest of what is known of a notebook that has been read.
    pub notebook: Option<Notebook>,
    /// Whether it defines a function, for each name that has been asked about.
    defined: RefCell<HashMap<String, bool>>,
    symbols: OnceCell<Symbols>,
}

impl<'a> Source<'a> {
    /// Reads one entry by itself, unless it is no source file, header or library.
    pub fn read(entry: &'a Entry) -> Option<Source<'a>> {
        if !is_source(entry) {
            return None;
        }
        let mut source = Source::new(entry, 0, Ok(String::new()));
        source.text = source.load();
        Some(source)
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
            source.text = source.load();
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
            notebook: None,
            defined: RefCell::default(),
            symbols: OnceCell::new(),
        }
    }

    /// Reads the file, and gives its text.
    fn load(&mut self) -> Result<String, Obstacle> {
        if self.is_library() {
            return Ok(String::new());
        }
        if is_notebook(&self.entry.name) {
            let (script, notebook) = Notebook::read(&self.entry.read(MAX_NOTEBOOK)?)?;
            self.notebook = Some(notebook);
            return Ok(script);
        }
        let read = self.entry.read(MAX_SOURCE_FILE);
        if self.language == Some(Language::Python) && is_a_selftest(self.entry, &read) {
            // The rest is left out, so that none of its functions can be taken for a case's.
            return Ok(SELFTEST_MARK.to_owned());
        }
        let bytes = read?;
        Ok(match self.language {
            Some(language) => language.decode(&bytes),
            None => text::decode(&bytes),
        })
    }

    /// The file's text, which is empty if the file was not read.
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Whether the file is a kit's `selftest.py`.
    pub fn is_a_selftest(&self) -> bool {
        self.text() == SELFTEST_MARK
    }

    /// Whether the file is a prebuilt library.
    pub fn is_library(&self) -> bool {
        self.language.is_some_and(|language| !language.is_source())
    }

    /// The limit that kept the file from being read, if one did.
    pub fn limit(&self) -> Option<&Obstacle> {
        match &self.text {
            Err(obstacle) if obstacle.is_limit() => Some(obstacle),
            _ => None,
        }
    }

    /// Whether the file's text shows that it defines a case's function. A header defines none.
    pub fn defines(&self, function: &str) -> bool {
        let Some(language) = self.language else { return false };
        if !self.text().contains(function) {
            return false;
        }
        let mut defined = self.defined.borrow_mut();
        *defined
            .entry(function.to_owned())
            .or_insert_with(|| language::of(language).may_be_an_answer(self.text(), function))
    }

    /// Whether the file defines a case's function, or has no text to show that it does not.
    pub fn may_define(&self, function: &str) -> bool {
        self.defines(function)
            || self.is_library()
            || (self.language.is_some() && self.text.is_err())
    }

    /// The names of the functions that the file defines.
    pub fn functions(&self) -> Vec<&str> {
        let Some(language) = self.language else { return Vec::new() };
        language::functions(language, self.text())
    }

    /// Whether the file has just this source code, which a notebook may have spread over its cells.
    pub fn has_the_code_of(&self, code: &str) -> bool {
        match &self.notebook {
            Some(notebook) => notebook.has_the_code_of(code),
            None => self.text().trim() == code.trim(),
        }
    }

    /// The names by which the file is linked with other files, as `linker`'s language reads them.
    pub fn symbols(&self, linker: &dyn LanguageSupport) -> &Symbols {
        self.symbols.get_or_init(|| linker.symbols(self.text()))
    }
}

/// Whether a Python file is a kit's `selftest.py`, given what came of reading it as source.
fn is_a_selftest(entry: &Entry, read: &Result<Vec<u8>, Obstacle>) -> bool {
    match read {
        Ok(bytes) => has_the_selftests_mark(bytes),
        // The script holds its case's fixtures, so it may be larger than any source.
        Err(obstacle) => {
            obstacle.is_limit()
                && entry.read(MAX_NOTEBOOK).is_ok_and(|bytes| has_the_selftests_mark(&bytes))
        }
    }
}

/// Whether the mark is one of the first lines. An editor or a student may have put a header above it.
fn has_the_selftests_mark(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(2048)]);
    start.lines().any(|line| line.trim_end() == SELFTEST_MARK)
}

fn is_source(entry: &Entry) -> bool {
    !entry.is_ignored() && (language_of(&entry.name).is_some() || is_header(&entry.name))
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
