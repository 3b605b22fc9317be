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
    pub sha256: String,
}

impl Code {
    /// Source is decoded to UTF-8 with LF line ends; a library is kept as it is.
    pub fn new(language: Language, bytes: &[u8]) -> Code {
        let bytes: Arc<[u8]> = match language {
            Language::Prebuilt => bytes.into(),
            _ => text::decode(bytes).into_bytes().into(),
        };
        Code { language, sha256: digest::sha256(&bytes), bytes }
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

/// What a submitter handed in for one case.
#[derive(Clone, Debug)]
pub enum Answer {
    Code(Code),
    /// Nothing gradable, and why.
    Invalid(String),
    /// Nothing at all for this case, and what was there instead.
    Missing(String),
    /// The grader could not read it, which is no fault of the submitter's.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub submitter: String,
    /// The case's id.
    pub case: String,
    pub sample: usize,
    /// The path that the submitter knows the answer by.
    pub file: Option<String>,
    pub answer: Answer,
}

impl Submission {
    pub fn code(&self) -> Option<&Code> {
        match &self.answer {
            Answer::Code(code) => Some(code),
            _ => None,
        }
    }

    /// Puts the submitter's own file name into a message from a compiler or a runtime.
    pub fn in_own_name(&self, message: &str) -> String {
        let Answer::Code(code) = &self.answer else { return message.to_owned() };
        let unnamed = format!("solve.{}", code.language.extension());
        let own = self.file.as_deref().and_then(|path| path.rsplit('/').next());
        message.replace(&code.language.working_name(), own.unwrap_or(&unnamed))
    }
}
