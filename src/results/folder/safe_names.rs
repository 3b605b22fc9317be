//! The names of the files in `feedback/`, and of the folders and files in `code/`.

use std::collections::HashSet;

use crate::digest;

/// How many characters of an id a name keeps.
const STEM_LENGTH: usize = 50;

/// Gives each thing in one folder a name that is safe on any system, and is its alone.
#[derive(Default)]
pub struct SafeNames {
    /// The plain names given so far, in lower case, since a file system may ignore letter case.
    taken: HashSet<String>,
}

impl SafeNames {
    /// The id itself if that is safe, and otherwise something as near to it as is safe, with its hash.
    pub fn assign(&mut self, id: &str) -> String {
        let stem: String = id.chars().take(STEM_LENGTH).map(safe_character).collect();
        let stem = stem.trim_start_matches(['.', '-']);
        if stem == id && !id.is_empty() && self.taken.insert(stem.to_lowercase()) {
            return stem.to_owned();
        }
        format!("{stem}+{:08x}", digest::short(id.as_bytes()) >> 32)
    }

    /// The name of the next submitter's file in `feedback/`.
    pub fn feedback_file(&mut self, submitter: &str) -> String {
        format!("{}.txt", self.assign(submitter))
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
        let mut names = SafeNames::default();
        assert_eq!(names.feedback_file("zoë_1-a.b@c"), "zoë_1-a.b@c.txt");
        assert_eq!(names.feedback_file("ABC"), "ABC.txt");
        assert_eq!(names.feedback_file("abc"), "abc+ba7816bf.txt");
        assert!(names.feedback_file("../a b").starts_with("_a_b+"));
        assert!(names.feedback_file(&"x".repeat(51)).starts_with(&format!("{}+", "x".repeat(50))));
    }
}
