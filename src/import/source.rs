//! What a collection of records must give, so that it can be imported.

use super::draft::CaseDraft;

/// A collection whose records can become cases. `SOURCES` in `input.rs` lists every one.
pub trait ImportSource {
    /// A draft, or a refusal, for each record in the text of a file.
    ///
    /// The list is empty if the text is not this source's, and the next source is then asked.
    fn read(&self, text: &str) -> Vec<Located<CaseDraft>>;
}

/// What was read at one place in a file.
pub struct Located<T> {
    /// What follows the file's name in a message: a line (`:7`), an array's index (`[2]`), or
    /// nothing for the whole file.
    pub place: String,
    /// What is there, or why it cannot be imported and what to do about that.
    pub parsed: Result<T, String>,
}
