//! What one case makes of one file. Of a file's decisions, one becomes its note.

use super::note::Handling;
use super::source::Source;

/// What is done with one file of a bundle, and why.
#[derive(Clone)]
pub struct FileDecision {
    /// The file's place among the bundle's files.
    pub place: usize,
    pub handling: Handling,
    pub why: String,
}

impl FileDecision {
    pub fn on(source: &Source, handling: Handling, why: String) -> FileDecision {
        FileDecision { place: source.place, handling, why }
    }
}
