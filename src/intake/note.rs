//! The note that says what became of a file, so that no file is passed over in silence.

use serde::{Deserialize, Serialize};

use super::entry::{Content, Entry};
use super::naming;

/// What was done with a file, in rising order of how much it matters.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handling {
    Ignored,
    Graded,
    NeedsAPerson,
}

/// What became of one file. `shard.json` stores these fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileNote {
    /// Empty if the file is nobody's.
    pub submitter: String,
    pub path: String,
    pub handling: Handling,
    pub why: String,
    /// The submitter's name, if a platform's download gives one. Only a gradebook needs this.
    #[serde(skip)]
    pub name: Option<String>,
    /// The name of the platform whose download held the file, which says what kind of id
    /// `submitter` is. Only a gradebook needs this, and a shard has no gradebook.
    #[serde(skip)]
    pub platform: Option<&'static str>,
    /// Whether the file came in a path whose work counts, so that the path says whether its
    /// submitter is late. Only a gradebook needs this.
    #[serde(skip)]
    pub decides_lateness: bool,
}

impl FileNote {
    /// The note on a file that is outside every submitter's work.
    pub(super) fn unowned(entry: &Entry) -> FileNote {
        let file_name = naming::base(&entry.name).to_lowercase();
        let (handling, why) = if let Content::Ignored(why) = entry.content {
            (Handling::Ignored, why)
        } else if file_name.starts_with("readme") || file_name.starts_with("solve.h") {
            (Handling::Ignored, "not an answer")
        } else {
            (Handling::NeedsAPerson, "it is not clear whose this is")
        };
        FileNote {
            submitter: String::new(),
            path: entry.name.clone(),
            handling,
            why: why.to_owned(),
            name: None,
            platform: None,
            decides_lateness: false,
        }
    }

    /// Tells a user who gave `-v` what became of the file.
    pub(super) fn log(&self) {
        let event = match self.handling {
            Handling::Ignored => "set a file aside",
            Handling::Graded => "chose a file",
            Handling::NeedsAPerson => "left a file for a person",
        };
        tracing::debug!(submitter = self.submitter, file = self.path, why = self.why, "{event}");
    }
}
