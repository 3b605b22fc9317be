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
    /// The person's name, where the submitter is a course platform's id.
    pub name: Option<String>,
    pub late: bool,
    /// The case's id.
    pub case: String,
    pub sample: usize,
    /// The path that the submitter knows the answer by.
    pub file: Option<String>,
    pub reply: Option<Reply>,
    pub answer: Answer,
    /// The submitter's files that a limit kept out of the answer.
    pub left_out: Arc<[LeftOut]>,
}

/// A file, a folder or an archive that is over one of the grader's limits.
#[derive(Clone, Debug)]
pub struct LeftOut {
    pub path: String,
    /// What an import or an include would call it.
    pub name: String,
    /// It may hold C or C++ that the answer calls without naming the file.
    pub may_be_linked: bool,
    /// Names the limit.
    pub why: String,
}

impl LeftOut {
    /// Whether a compiler's or a runtime's message may come of its absence.
    fn is_missed_in(&self, message: &str) -> bool {
        let is_named = message.match_indices(&self.name).any(|(at, name)| {
            !message[..at].ends_with(char::is_alphanumeric)
                && !message[at + name.len()..].starts_with(char::is_alphanumeric)
        });
        is_named || (self.may_be_linked && message.contains("undefined"))
    }
}

/// What is known of a submission that is a model's reply. These are fields of its record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<serde_json::Value>,
    pub asked_language: Option<Language>,
    /// The rule that found the code.
    pub extraction: Option<String>,
    pub cut_off: bool,
}

impl Submission {
    pub fn new(submitter: &str, case: &str, answer: Answer) -> Submission {
        let (submitter, case) = (submitter.to_owned(), case.to_owned());
        Submission {
            submitter,
            name: None,
            late: false,
            case,
            sample: 0,
            file: None,
            reply: None,
            answer,
            left_out: Arc::default(),
        }
    }

    pub fn code(&self) -> Option<&Code> {
        match &self.answer {
            Answer::Code(code) => Some(code),
            _ => None,
        }
    }

    /// Puts a message from a compiler or a runtime in terms of the files that were handed in.
    ///
    /// The answer gets its own name. If the message misses a file that a limit kept out, the limit
    /// is added, since the submitter did hand that file in.
    pub fn in_own_name(&self, message: &str) -> String {
        let Answer::Code(code) = &self.answer else { return message.to_owned() };
        let unnamed = format!("solve.{}", code.language.extension());
        let own = self.file.as_deref().and_then(|path| path.rsplit('/').next());
        let renamed = message.replace(&code.language.working_name(), own.unwrap_or(&unnamed));
        let Some(missed) = self.left_out.iter().find(|file| file.is_missed_in(message)) else {
            return renamed;
        };
        let (path, why) = (text::shorten(&missed.path, 120), &missed.why);
        let line_end = if renamed.ends_with('\n') { "\n" } else { "" };
        format!("{}\n{} was left out: {why}{line_end}", renamed.trim_end(), text::inert_line(&path))
    }
}
