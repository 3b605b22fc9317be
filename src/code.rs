//! What is graded: a student's file, a model's reply, a reference and a mutant are all [`Code`].

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::files::{self, Links, MIB, ReadError};
use crate::{digest, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rust,
    C,
    Cpp,
    Python,
    #[serde(rename = "so")]
    Prebuilt,
}

impl Language {
    pub const SOURCE: [Language; 4] =
        [Language::Rust, Language::C, Language::Cpp, Language::Python];
    pub const EXTENSIONS: &str = ".rs, .c, .cpp, .py or .so";

    pub fn of_extension(extension: &str) -> Option<Language> {
        match extension.to_lowercase().as_str() {
            "rs" => Some(Language::Rust),
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" => Some(Language::Cpp),
            "py" => Some(Language::Python),
            "so" => Some(Language::Prebuilt),
            _ => None,
        }
    }

    /// By its name or its extension, in any letter case.
    pub fn named(name: &str) -> Option<Language> {
        match name.to_lowercase().as_str() {
            "rust" => Some(Language::Rust),
            "python" | "python3" => Some(Language::Python),
            "c++" => Some(Language::Cpp),
            other => Language::of_extension(other),
        }
    }

    pub fn of_path(path: &Path) -> Option<Language> {
        Language::of_extension(path.extension()?.to_str()?)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Language::Rust => "rs",
            Language::C => "c",
            Language::Cpp => "cpp",
            Language::Python => "py",
            Language::Prebuilt => "so",
        }
    }

    /// The name in records and on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Language::Rust => "rust",
            Language::Python => "python",
            other => other.extension(),
        }
    }

    /// Every source is compiled under this name, so that its own can change nothing.
    pub fn working_name(self) -> String {
        format!("your-submission.{}", self.extension())
    }

    /// The language whose starter code serves for this one where a case has none of its own.
    pub fn borrows_from(self) -> Option<Language> {
        (self == Language::Cpp).then_some(Language::C)
    }

    pub fn size_limit(self) -> u64 {
        if self == Language::Prebuilt { 64 * MIB } else { 2 * MIB }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Language::Rust => "Rust",
            Language::C => "C",
            Language::Cpp => "C++",
            Language::Python => "Python",
            Language::Prebuilt => "prebuilt",
        })
    }
}

/// A solver's bytes. It has no name, so that a name can never change a verdict.
#[derive(Clone, Debug)]
pub struct Code {
    pub language: Language,
    bytes: Arc<[u8]>,
    /// The submitter's other files that it needs.
    pub helpers: Arc<[Helper]>,
    /// Where it sat among those: a folder with its closing `/`, or nothing.
    pub home: String,
    pub sha256: String,
}

#[derive(Clone, Debug)]
pub struct Helper {
    /// Relative, and with no `..` in it.
    pub path: String,
    pub text: String,
    /// A C or C++ file that is compiled by itself, rather than included.
    pub linked: bool,
}

impl Code {
    /// Source is decoded to UTF-8 with LF line ends; a library is kept as it is.
    pub fn new(language: Language, bytes: &[u8]) -> Code {
        let bytes: Arc<[u8]> = match language {
            Language::Prebuilt => bytes.into(),
            _ => text::decode(bytes).into_bytes().into(),
        };
        Code {
            language,
            sha256: digest::sha256(&bytes),
            bytes,
            helpers: Arc::default(),
            home: String::new(),
        }
    }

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
