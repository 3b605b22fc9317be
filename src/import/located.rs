//! A record's place in its file.

/// What was read at one place in a file.
pub struct Located<T> {
    /// What follows the file's name in a message: a line (`:7`), an array's index (`[2]`), or
    /// nothing for the whole file.
    pub place: String,
    /// What is there, or why it cannot be imported and what to do about that.
    pub parsed: Result<T, String>,
}
