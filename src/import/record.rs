//! A record, whatever shape it came in.

use crate::value::Value;
use crate::{digest, text};

/// Which of a record's scripts. The most trusted comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Fixed,
    Broken,
    Attempt,
}

impl Stage {
    pub const ALL: [Stage; 3] = [Stage::Fixed, Stage::Broken, Stage::Attempt];

    pub fn name(self) -> &'static str {
        match self {
            Stage::Fixed => "fixed",
            Stage::Broken => "broken",
            Stage::Attempt => "attempt",
        }
    }

    pub fn file(self) -> String {
        format!("{}.py", self.name())
    }
}

#[derive(Default)]
pub struct Record {
    pub id: String,
    pub title: Option<String>,
    pub category: Option<String>,
    pub contract: String,
    pub family: Option<String>,
    pub group: Option<String>,
    pub license: Option<String>,
    pub sha256: Option<String>,
    pub root_cause: Option<String>,
    pub repair: Option<String>,
    pub failed_approach: Option<String>,
    pub implementations: Vec<Implementation>,
}

pub struct Implementation {
    pub stage: Stage,
    pub source: String,
    pub sha256: Option<String>,
    /// What it gave on the fixtures of the record's own variant, in order.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub actual: Value,
    pub expected: Option<Value>,
    pub passed: Option<bool>,
}

impl Record {
    /// Why no case can be made of it, if that shows before its code is read.
    pub fn fault(&self) -> Option<String> {
        let fits = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let id = &self.id;
        if id.len() > 64 || !id.starts_with(char::is_alphanumeric) || !id.chars().all(fits) {
            let id = text::inert_line(&text::shorten(id, 64));
            return Some(format!(
                "the id `{id}` cannot name a case; use up to 64 ASCII letters, digits and `-`"
            ));
        }
        let lacks = match (self.contract.trim(), &self.implementations[..]) {
            ("", _) => "contract",
            (_, []) => "code",
            _ => return None,
        };
        Some(format!("{id} has no {lacks}; download the whole record again"))
    }

    /// The title without `· case 01`, which is what the numbered records of a family share.
    pub fn stem(&self) -> &str {
        let title = self.title.as_deref().unwrap_or_default();
        match title.rsplit_once(" case ") {
            Some((stem, number)) if number.trim().parse::<u32>().is_ok() => {
                stem.trim_end_matches([' ', '·'])
            }
            _ => title,
        }
    }
}

impl Implementation {
    /// Undoes what saving does to a source, but only where its hash then proves that right.
    pub fn new(stage: Stage, source: &str, sha256: Option<String>, rows: Vec<Row>) -> Self {
        let sha256 = sha256.map(|hash| hash.to_lowercase());
        let plain = source.replace('\u{a0}', " ");
        let trimmed = plain.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        let proved = [source.to_owned(), source.trim_end().to_owned(), plain, trimmed]
            .into_iter()
            .find(|source| Some(digest::sha256(source.as_bytes())) == sha256);
        Implementation { stage, source: proved.unwrap_or(source.to_owned()), sha256, rows }
    }

    pub fn matches_its_hash(&self) -> bool {
        self.sha256 == Some(digest::sha256(self.source.as_bytes()))
    }
}
