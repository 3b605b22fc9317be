//! What the user is told of a gradebook that has been filled in.

/// What filling in a gradebook did, and what it left undone. Each list has a line for a person.
#[derive(Default)]
pub struct FillReport {
    /// The title of the column that was filled.
    pub column: String,
    pub out_of: f64,
    /// How many cells now hold this run's mark.
    pub marks: usize,
    /// The title of the column that the feedback went into, if any did.
    pub comment_column: Option<String>,
    /// The students whose comment stays, since a person has edited the earlier feedback in it.
    pub edited_comments: Vec<String>,
    /// The submitters whose id is that of a student with another name.
    pub other_names: Vec<String>,
    /// The cells that had another value.
    pub changed: Vec<String>,
    /// Those who have a mark, and a reason not to enter it.
    pub held: Vec<String>,
    /// The students who have more than one row.
    pub repeated: Vec<String>,
    /// The submitters who may be in the gradebook, but in no certain row.
    pub in_doubt: Vec<String>,
    /// The students to whom no submitter was matched.
    pub unmatched: Vec<String>,
    pub not_in_gradebook: Vec<String>,
    /// The submitters who have no mark because the grader failed.
    pub errors: Vec<String>,
    /// What the user must know of the platform before they upload, in paragraphs.
    pub advice: Vec<&'static str>,
}
