//! The names in Gradescope's download. It has no gradebook to fill in.
//!
//! Each submission is a folder `submission_<n>/`, whose submitters are in `submission_metadata.yml`.

use super::roster::{self, Roster};
use crate::course::platform::Platform;
use crate::files::MIB;
use crate::intake::download::{Claim, Download, Person};
use crate::intake::{Content, Entry};
use crate::text;

const METADATA: &str = "submission_metadata.yml";

pub struct Gradescope;

impl Download for Gradescope {
    fn platform_name(&self) -> &'static str {
        "Gradescope"
    }

    fn claims(&self, entries: &[Entry]) -> Vec<Option<Claim>> {
        let Some(metadata) = entries.iter().find(|entry| entry.name == METADATA) else {
            return entries.iter().map(|_| None).collect();
        };
        let roster = read_roster(metadata);
        if let Err(why) = &roster {
            tracing::debug!(why, "cannot read {METADATA}, so the folders name the submitters");
        }
        entries.iter().map(|entry| claim(entry, roster.as_ref().ok())).collect()
    }
}

impl Platform for Gradescope {}

fn read_roster(metadata: &Entry) -> Result<Roster, String> {
    let bytes = metadata.read(256 * MIB).map_err(|obstacle| obstacle.why)?;
    roster::parse(&text::decode(&bytes))
}

/// `roster` is `None` if the metadata cannot be read.
fn claim(entry: &Entry, roster: Option<&Roster>) -> Option<Claim> {
    let top = entry.top();
    if top == METADATA {
        // A file that is nobody's and is not ignored is left for a person to look at.
        let content = match roster {
            Some(_) => Content::Ignored("the list of submitters"),
            None => Content::Listed,
        };
        return Some(Claim { people: Vec::new(), entry: Entry { content, ..entry.clone() } });
    }
    if !top.starts_with("submission_") || entry.below_top().is_empty() {
        return None;
    }
    let unlisted = Person { id: top.to_owned(), name: None };
    let mut claim = Claim::new(unlisted, entry, entry.below_top());
    if let Some(roster) = roster
        && let Some(people) = roster.get(top)
    {
        claim.people = people.clone();
    }
    Some(claim)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::testing::{describe, file, listed};

    fn read(metadata: &str) -> Vec<String> {
        let mut entries = listed(&["submission_1/src/a.c", "submission_2/a.c", "submission_3"]);
        entries.push(file(METADATA, metadata));
        describe(&Gradescope.claims(&entries))
    }

    #[test]
    fn a_folder_is_its_listed_submitters_or_else_its_own() {
        assert_eq!(
            read("submission_1:\n  :submitters:\n  - {':sid': 7, ':name': Ada}\n  - {':sid': 8}"),
            [
                "7 (Ada), 8: src/a.c",
                "submission_2: a.c",
                "-",
                ": submission_metadata.yml [the list of submitters]"
            ]
        );
    }

    #[test]
    fn metadata_that_cannot_be_read_is_not_ignored() {
        assert_eq!(
            read("submission_1: ["),
            ["submission_1: src/a.c", "submission_2: a.c", "-", ": submission_metadata.yml"]
        );
    }

    #[test]
    fn folders_without_metadata_are_no_download() {
        assert_eq!(describe(&Gradescope.claims(&listed(&["submission_1/a.c"]))), ["-"]);
    }
}
