//! A Failure Map record, whether it came as JSON or as a page.

use crate::digest;
use crate::import::draft::RecordedOutput;
use crate::suite::Role;

/// What a record says. Nothing in it has been checked yet.
#[derive(Default)]
pub struct FailureRecord {
    pub id: String,
    pub title: Option<String>,
    pub category: Option<String>,
    /// What `solve` must do, which Failure Map calls the contract.
    pub statement: String,
    pub family: Option<String>,
    pub group: Option<String>,
    pub license: Option<String>,
    pub sha256: Option<String>,
    /// Why the broken code fails.
    pub root_cause: Option<String>,
    /// How the repair works.
    pub repair: Option<String>,
    /// What the unsuccessful fix tried.
    pub failed_approach: Option<String>,
    pub implementations: Vec<Implementation>,
}

/// One of a record's scripts.
pub struct Implementation {
    pub role: Role,
    pub source: String,
    /// The hash that the record gives for the source.
    pub sha256: Option<String>,
    /// What the script gave on the fixtures of the record's own variant, in order.
    pub outputs: Vec<RecordedOutput>,
}

impl FailureRecord {
    /// The title without `· case 01`, which is what the numbered records of a family share.
    pub fn family_title(&self) -> &str {
        let title = self.title.as_deref().unwrap_or_default();
        match title.rsplit_once(" case ") {
            Some((shared, number)) if number.trim().parse::<u32>().is_ok() => {
                shared.trim_end_matches([' ', '·'])
            }
            _ => title,
        }
    }
}

impl Implementation {
    /// A script whose source is restored to the published text, where its hash shows how.
    pub fn new(
        role: Role,
        source: &str,
        sha256: Option<String>,
        outputs: Vec<RecordedOutput>,
    ) -> Implementation {
        let sha256 = sha256.map(|hash| hash.to_lowercase());
        let source = match &sha256 {
            Some(sha256) => restore(source, sha256),
            None => source.to_owned(),
        };
        Implementation { role, source, sha256, outputs }
    }

    pub fn matches_its_hash(&self) -> bool {
        self.sha256 == Some(digest::sha256(self.source.as_bytes()))
    }
}

/// Undoes what saving a page does to the spaces in a source, but only if that gives it this hash.
fn restore(source: &str, sha256: &str) -> String {
    let plain_spaces = source.replace('\u{a0}', " ");
    let trimmed_lines: String =
        plain_spaces.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    for candidate in [source, source.trim_end(), &plain_spaces, &trimmed_lines] {
        if digest::sha256(candidate.as_bytes()) == sha256 {
            return candidate.to_owned();
        }
    }
    source.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_are_changed_only_where_the_hash_proves_it_right() {
        let saved = "x\u{a0}= 1  \n";
        assert_eq!(restore(saved, &digest::sha256(b"x = 1\n")), "x = 1\n");
        assert_eq!(restore(saved, &digest::sha256(b"x = 2\n")), saved);
    }

    #[test]
    fn only_a_numbered_title_loses_its_end() {
        for (title, shared) in
            [("Drift · case 01", "Drift"), ("Upper case only", "Upper case only")]
        {
            let record = FailureRecord { title: Some(title.into()), ..FailureRecord::default() };
            assert_eq!(record.family_title(), shared);
        }
    }
}
