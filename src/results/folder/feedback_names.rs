//! The names of the files in `feedback/`.

use std::collections::HashSet;

use crate::digest;

/// How many characters of a submitter's id a name keeps.
const STEM_LENGTH: usize = 50;

/// Gives each submitter of a run a file name that is safe on any system, and is theirs alone.
#[derive(Default)]
pub struct FeedbackNames {
    /// The plain names given so far, in lower case, since a file system may ignore letter case.
    taken: HashSet<String>,
}

impl FeedbackNames {
    /// Names the next submitter's file by their id if that is safe, and otherwise by something as
    /// near to the id as is safe, with a hash of the id.
    pub fn assign(&mut self, submitter: &str) -> String {
        let stem: String = submitter.chars().take(STEM_LENGTH).map(safe_character).collect();
        let stem = stem.trim_start_matches(['.', '-']);
        if stem == submitter && self.taken.insert(stem.to_lowercase()) {
            return format!("{stem}.txt");
        }
        format!("{stem}+{:08x}.txt", digest::short(submitter.as_bytes()) >> 32)
    }
}

fn safe_character(c: char) -> char {
    if c.is_alphanumeric() || "-_.@".contains(c) { c } else { '_' }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_safe_id_is_its_own_name_and_any_other_gets_a_hash() {
        let mut names = FeedbackNames::default();
        assert_eq!(names.assign("zoë_1-a.b@c"), "zoë_1-a.b@c.txt");
        assert_eq!(names.assign("ABC"), "ABC.txt");
        assert_eq!(names.assign("abc"), "abc+ba7816bf.txt");
        assert!(names.assign("../a b").starts_with("_a_b+"));
        assert!(names.assign(&"x".repeat(51)).starts_with(&format!("{}+", "x".repeat(50))));
    }
}
