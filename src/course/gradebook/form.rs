//! What a platform finds in its gradebook: the students, the column to fill, and the scale.

use super::points::Scale;

/// Where a platform keeps things in its sheet.
pub struct Form {
    pub students: Vec<Student>,
    /// The column of the platform's own ids, which its downloads use.
    pub id_column: usize,
    /// Every column that may hold a submitter's id.
    pub id_columns: Vec<usize>,
    /// The columns that may hold a student's team.
    pub group_columns: Vec<usize>,
    /// The column to fill.
    pub grade_column: usize,
    /// The column for the feedback, if the platform imports one.
    pub comment_column: Option<usize>,
    pub scale: Scale,
    /// Whether the platform gives lateness in its gradebook. Others give it in the download.
    pub has_lateness: bool,
}

/// A student's row.
pub struct Student {
    pub row: usize,
    pub id: String,
    /// Empty where the marking is anonymous.
    pub name: String,
    /// The platform's reason to leave the grade alone, if it has one.
    pub hold: Option<&'static str>,
    pub lateness: Lateness,
}

/// What a row says of when the work was handed in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lateness {
    OnTime,
    /// The days begun since the work was due.
    Days(u32),
    /// The row does not say, or not in words that are understood.
    Unknown,
}

impl Student {
    /// How the student is named to the user.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.id.clone() } else { format!("{} ({})", self.name, self.id) }
    }

    /// Whether two rows are one person's.
    pub fn is_same_person(&self, other: &Student) -> bool {
        self.id == other.id && self.name == other.name
    }
}
