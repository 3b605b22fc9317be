//! One submitter's files, before any of them is chosen as an answer.

use super::entry::Entry;
use super::note::{FileNote, Handling};

/// All that one submitter handed in, in one of the user's paths.
pub struct Bundle {
    pub submitter: String,
    /// The person's name, where the submitter is a course platform's id.
    pub name: Option<String>,
    /// The id of the first member of the submitter's team, if a team handed the files in.
    pub team: Option<String>,
    /// The name of the platform whose download held the files.
    pub platform: Option<&'static str>,
    /// The files, with the paths that the submitter knows them by.
    pub files: Vec<Entry>,
}

impl Bundle {
    /// A bundle that came from no course platform.
    pub fn new(submitter: String, files: Vec<Entry>) -> Bundle {
        Bundle { submitter, name: None, team: None, platform: None, files }
    }

    /// A note on one of this submitter's files.
    pub fn note(&self, path: &str, handling: Handling, why: &str) -> FileNote {
        FileNote {
            submitter: self.submitter.clone(),
            path: path.to_owned(),
            handling,
            why: why.to_owned(),
            name: self.name.clone(),
            platform: self.platform,
            decides_lateness: false,
        }
    }
}
