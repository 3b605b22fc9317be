//! What is graded: a student's file, a model's reply, a reference and a mutant are all [`Code`].

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::files::{self, Links, MIB, ReadError};
use crate::{digest, text};

pub const MAX_SOURCE_FILE: u64 = 2 * MIB;
pub const MAX_LIBRARY: u64 = 64 * MIB;

/// The language of a solver. `language::of` gives all that the grader does with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rust,
    C,
    Cpp,
    Python,
    /// A shared library that its submitter has built.
    #[serde(rename = "so")]
    Prebuilt,
}

/// What a language is called.
struct Names {
    /// The name in records and on the command line.
    key: &'static str,
    /// The name in sentences.
    title: &'static str,
    /// The extensions of its files, with the usual one first.
    extensions: &'static [&'static str],
    /// The extensions of headers, which a prelude for it may have too.
    headers: &'static [&'static str],
    /// Other names that users and models give it.
    aliases: &'static [&'static str],
}

impl Language {
    /// The languages that are handed in as source code.
    pub const SOURCE: [Language; 4] =
        [Language::Rust, Language::C, Language::Cpp, Language::Python];
    /// Every language's usual extension, and a notebook's, as a phrase.
    pub const EXTENSIONS: &str = ".rs, .c, .cpp, .py, .ipynb or .so";

    fn names(self) -> Names {
        match self {
            Language::Rust => Names {
                key: "rust",
                title: "Rust",
                extensions: &["rs"],
                headers: &[],
                aliases: &[],
            },
            Language::C => {
                Names { key: "c", title: "C", extensions: &["c"], headers: &["h"], aliases: &[] }
            }
            Language::Cpp => Names {
                key: "cpp",
                title: "C++",
                extensions: &["cpp", "cc", "cxx"],
                headers: &["h", "hpp", "hh", "hxx"],
                aliases: &["c++"],
            },
            Language::Python => Names {
                key: "python",
                title: "Python",
                extensions: &["py"],
                headers: &[],
                aliases: &["python3"],
            },
            Language::Prebuilt => Names {
                key: "so",
                title: "prebuilt",
                extensions: &["so"],
                headers: &[],
                aliases: &[],
            },
        }
    }

    pub fn all() -> impl Iterator<Item = Language> {
        Language::SOURCE.into_iter().chain([Language::Prebuilt])
    }

    /// The language of files with this extension, in any letter case.
    pub fn of_extension(extension: &str) -> Option<Language> {
        let extension = extension.to_lowercase();
        Language::all().find(|language| language.names().extensions.contains(&extension.as_str()))
    }

    /// The language with this key, alias or extension, in any letter case.
    pub fn named(name: &str) -> Option<Language> {
        let name = name.to_lowercase();
        for language in Language::all() {
            let names = language.names();
            if names.key == name || names.aliases.contains(&name.as_str()) {
                return Some(language);
            }
        }
        Language::of_extension(&name)
    }

    pub fn of_path(path: &Path) -> Option<Language> {
        Language::of_extension(path.extension()?.to_str()?)
    }

    /// The usual extension of its files.
    pub fn extension(self) -> &'static str {
        self.names().extensions[0]
    }

    /// Every extension that its files may have.
    pub fn extensions(self) -> &'static [&'static str] {
        self.names().extensions
    }

    /// The name in records and on the command line.
    pub fn key(self) -> &'static str {
        self.names().key
    }

    /// Whether its solvers are text, rather than libraries.
    pub fn is_source(self) -> bool {
        self != Language::Prebuilt
    }

    /// The file name that every solver is compiled under, so that its own name can change nothing.
    pub fn working_name(self) -> String {
        format!("your-submission.{}", self.extension())
    }

    /// The language whose starter code serves for this one where a case has none of its own.
    pub fn borrows_from(self) -> Option<Language> {
        if self == Language::Cpp { Some(Language::C) } else { None }
    }

    /// Those of a case's preludes that its solvers get. A language with no source file of its own
    /// among them also gets those of the language that it borrows from.
    pub fn preludes(self, all: &[GivenFile]) -> Vec<&GivenFile> {
        let has_its_own = all.iter().any(|file| file.language() == Some(self));
        let lender = if has_its_own { None } else { self.borrows_from() };
        let mut preludes: Vec<&GivenFile> = all.iter().collect();
        preludes.retain(|file| self.reads(file) || lender.is_some_and(|lender| lender.reads(file)));
        preludes
    }

    /// Whether a file is source code in this language, or a header for it.
    pub fn reads(self, file: &GivenFile) -> bool {
        let Names { extensions, headers, .. } = self.names();
        let extension = file.extension();
        self.is_source() && extensions.iter().chain(headers).any(|&own| own == extension)
    }

    /// The text of one of its source files, in UTF-8 with LF line ends.
    pub fn decode(self, bytes: &[u8]) -> String {
        if self == Language::Python { text::decode_python(bytes) } else { text::decode(bytes) }
    }

    /// The most bytes that one of its files may have.
    pub fn size_limit(self) -> u64 {
        if self.is_source() { MAX_SOURCE_FILE } else { MAX_LIBRARY }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names().title)
    }
}

/// A solver's bytes. It has no name, so that a name can never change a verdict.
#[derive(Clone, Debug)]
pub struct Code {
    pub language: Language,
    bytes: Arc<[u8]>,
    /// The submitter's other files that it needs.
    pub helpers: Arc<[Helper]>,
    /// The folder that it was in among those files, with its closing `/`. It may be empty.
    pub home: String,
    pub sha256: String,
}

/// Another of the submitter's files, which a solver imports, includes or is linked with.
#[derive(Clone, Debug)]
pub struct Helper {
    /// A relative path with no `..` in it.
    pub path: String,
    pub text: String,
    /// A C or C++ file that is compiled by itself, rather than included.
    pub linked: bool,
}

/// Code of the case's author that a contract names: a prelude or a checker.
#[derive(Clone, Debug, PartialEq)]
pub struct GivenFile {
    /// As the contract has it, which is relative to the case's folder.
    pub path: String,
    pub text: String,
}

impl GivenFile {
    /// The last part of its path, such as `given.py`.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The language that its extension names. A header has none.
    pub fn language(&self) -> Option<Language> {
        Language::of_extension(&self.extension())
    }

    /// Its extension, in lower case.
    pub fn extension(&self) -> String {
        self.name().rsplit_once('.').unwrap_or_default().1.to_lowercase()
    }
}

impl Code {
    /// Source is decoded to UTF-8 with LF line ends; a library is kept as it is.
    pub fn new(language: Language, bytes: &[u8]) -> Code {
        let bytes: Arc<[u8]> = if language.is_source() {
            language.decode(bytes).into_bytes().into()
        } else {
            bytes.into()
        };
        Code {
            language,
            sha256: digest::sha256(&bytes),
            bytes,
            helpers: Arc::default(),
            home: String::new(),
        }
    }

    /// This code with its helpers, which its hash then covers too.
    pub fn with_helpers(self, home: &str, mut helpers: Vec<Helper>) -> Code {
        // An archive can hold one path twice, or as both a file and a folder.
        helpers.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
        helpers.dedup_by(|later, earlier| Path::new(&later.path).starts_with(&earlier.path));
        helpers.retain(|helper| !helper.path.contains('\0'));
        if helpers.is_empty() || home.contains('\0') {
            return self;
        }
        let parts = helpers.iter().flat_map(|helper| [&*helper.path, &helper.text]);
        let sha256 = digest::sha256_of_parts([&*self.sha256, home].into_iter().chain(parts));
        Code { helpers: helpers.into(), home: home.to_owned(), sha256, ..self }
    }

    pub fn read(path: &Path, language: Language, links: Links) -> Result<Code, ReadError> {
        Ok(Code::new(language, &files::read(path, links, language.size_limit())?))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The source text; empty for a library.
    pub fn source(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn preludes(language: Language, names: &str) -> String {
        let all: Vec<GivenFile> = names
            .split(' ')
            .map(|name| GivenFile { path: name.into(), text: String::new() })
            .collect();
        language.preludes(&all).iter().map(|file| file.name()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_language_gets_its_own_preludes() {
        assert_eq!(preludes(Language::Python, "../a.PY b.h c.rs"), "a.PY");
        assert_eq!(preludes(Language::C, "a.h b.c c.hpp d.cpp"), "a.h b.c");
        assert_eq!(preludes(Language::Cpp, "a.h b.c c.hpp d.cpp"), "a.h c.hpp d.cpp");
        assert_eq!(preludes(Language::Cpp, "a.h b.c"), "a.h b.c");
        assert_eq!(preludes(Language::Prebuilt, "a.so b.h"), "");
    }

    #[test]
    fn a_language_is_known_by_any_of_its_names_in_any_case() {
        for name in ["cpp", "C++", "cc", "CXX"] {
            assert_eq!(Language::named(name), Some(Language::Cpp));
        }
        assert_eq!(Language::of_extension("c++"), None);
        assert_eq!(Language::named("go"), None);
    }

    #[test]
    fn every_language_has_one_key_and_a_listed_extension() {
        for language in Language::all() {
            assert_eq!(serde_json::to_value(language).unwrap(), language.key());
            assert!(Language::EXTENSIONS.contains(&format!(".{}", language.extension())));
        }
    }

    #[test]
    fn source_hashes_alike_however_it_was_saved_and_a_library_does_not() {
        let hash = |language, bytes: &[u8]| Code::new(language, bytes).sha256;
        assert_eq!(hash(Language::C, b"\xef\xbb\xbfx\r\n"), hash(Language::C, b"x\n"));
        assert_ne!(hash(Language::Prebuilt, b"x\r\n"), hash(Language::Prebuilt, b"x\n"));
    }
}
