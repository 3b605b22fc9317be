//! The names in Canvas's download, which is flat, with a file for each attachment.
//!
//! A name is `<name>[_LATE]_<user id>_<attachment id>_<file>`, or, where the marking is anonymous,
//! `[LATE_]anon_<token>_<attachment id>_<file>`. A group's work has the group's name and one
//! member's id.

use std::collections::{BTreeMap, BTreeSet};

use crate::intake::Entry;
use crate::intake::download::{Claim, Person};
use crate::intake::naming::is_digits;

/// What each entry's name says, if the entries are Canvas's download.
pub fn claims(entries: &[Entry]) -> Vec<Option<Claim>> {
    let numbering = Numbering::of(entries);
    let claims: Vec<Option<Claim>> = entries.iter().map(|entry| claim(entry, &numbering)).collect();
    if claims_a_loose_file(entries, &claims) && has_one_name_for_each_id(&claims) {
        return claims;
    }
    entries.iter().map(|_| None).collect()
}

fn claim(entry: &Entry, numbering: &Numbering) -> Option<Claim> {
    if entry.name.starts_with('.') {
        return None;
    }
    let parts: Vec<&str> = entry.top().split('_').collect();
    let token_at = place_of_token(&parts);
    let id_at = match token_at {
        Some(at) if at < parts.len() && file_parts(&parts[at + 1..]).is_some() => at,
        _ => numbering.place_of_user_id(&parts)?,
    };
    let file = file_parts(&parts[id_at + 1..])?.join("_");

    let mut person = Person { id: parts[id_at].to_owned(), name: None };
    let late;
    if token_at.is_some() {
        late = id_at == 2;
    } else {
        late = id_at > 1 && is_late_mark(parts[id_at - 1]);
        let name_end = if late { id_at - 1 } else { id_at };
        person.name = Some(parts[..name_end].join("_"));
    }
    let mut claim = Claim::new(person, entry, &(file + entry.below_top()));
    claim.entry.late = late;
    Some(claim)
}

/// What a whole download shows of its numbers.
///
/// One name cannot show whether `team_1_101_9001_a.c` is the file `9001_a.c` of the user 1, or the
/// file `a.c` of the group `team_1`, for which the user 101 stands.
struct Numbering {
    /// The lengths of the ids in the names that can be read in only one way.
    certain: BTreeSet<IdLengths>,
    /// Whether the first numbers follow so few different names that they must number groups.
    has_numbered_groups: bool,
}

/// How many digits a name's ids have. A text entry or a link has no attachment.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct IdLengths {
    user: usize,
    attachment: Option<usize>,
}

impl Numbering {
    fn of(entries: &[Entry]) -> Numbering {
        let mut certain = BTreeSet::new();
        let mut names = BTreeSet::new();
        let mut first_numbers = BTreeSet::new();
        for entry in entries {
            let parts: Vec<&str> = entry.top().split('_').collect();
            let Some(at) = first_place_of_user_id(&parts) else { continue };
            if could_be_the_next_number(&parts, at) {
                names.insert(parts[..at].join("_"));
                first_numbers.insert(parts[..=at].join("_"));
            } else {
                certain.insert(IdLengths::at(&parts, at));
            }
        }
        Numbering { certain, has_numbered_groups: first_numbers.len() >= 2 * names.len() }
    }

    /// Where the user's id is among a name's parts. It is the first number that could be, unless the
    /// download shows that this one ends a group's name.
    fn place_of_user_id(&self, parts: &[&str]) -> Option<usize> {
        let first = first_place_of_user_id(parts)?;
        let second = first + 1;
        if !could_be_the_next_number(parts, first)
            || self.has_ids_like(&IdLengths::at(parts, first))
        {
            return Some(first);
        }
        if self.has_numbered_groups || self.has_ids_like(&IdLengths::at(parts, second)) {
            tracing::debug!(name = parts.join("_"), "took the first number for part of a name");
            return Some(second);
        }
        Some(first)
    }

    fn has_ids_like(&self, lengths: &IdLengths) -> bool {
        match lengths.attachment {
            Some(_) => self.certain.contains(lengths),
            None => self.certain.iter().any(|certain| certain.user == lengths.user),
        }
    }
}

impl IdLengths {
    /// The lengths, if the user's id is the part at `user_at`.
    fn at(parts: &[&str], user_at: usize) -> IdLengths {
        let next = parts[user_at + 1];
        let attachment = if is_digits(next) { Some(next.len()) } else { None };
        IdLengths { user: parts[user_at].len(), attachment }
    }
}

fn first_place_of_user_id(parts: &[&str]) -> Option<usize> {
    (1..parts.len()).find(|&at| could_be_user_id(parts, at))
}

/// Whether the user's id could come just after `first`. A late mark shows that the name has ended.
fn could_be_the_next_number(parts: &[&str], first: usize) -> bool {
    !is_late_mark(parts[first - 1]) && could_be_user_id(parts, first + 1)
}

/// Whether a part is a number that is followed by an attachment's id and name, or by the name of a
/// text entry or a link.
fn could_be_user_id(parts: &[&str], at: usize) -> bool {
    is_digits(parts[at]) && file_parts(&parts[at + 1..]).is_some()
}

/// Where the token belongs among a name's parts, if the name starts as an anonymous one does.
fn place_of_token(parts: &[&str]) -> Option<usize> {
    match parts {
        ["anon", ..] => Some(1),
        [mark, "anon", ..] if is_late_mark(mark) => Some(2),
        _ => None,
    }
}

/// The parts of the file's own name, out of those that follow the user's id.
///
/// A text or a link that was typed into Canvas is a page with no attachment id.
fn file_parts<'a>(after_id: &'a [&'a str]) -> Option<&'a [&'a str]> {
    match after_id {
        ["text.html" | "link.html"] => Some(after_id),
        [attachment, file @ ..] if is_digits(attachment) && !file.is_empty() => Some(file),
        _ => None,
    }
}

fn is_late_mark(part: &str) -> bool {
    part.eq_ignore_ascii_case("late")
}

/// Canvas's download is flat, so folders alone, with numbers in their names, are just folders.
fn claims_a_loose_file(entries: &[Entry], claims: &[Option<Claim>]) -> bool {
    entries.iter().zip(claims).any(|(entry, claim)| claim.is_some() && !entry.name.contains('/'))
}

/// A number that goes with two names is a date or a course's number, and no user's id.
fn has_one_name_for_each_id(claims: &[Option<Claim>]) -> bool {
    let mut name_by_id = BTreeMap::new();
    for person in claims.iter().flatten().flat_map(|claim| &claim.people) {
        let first_name = *name_by_id.entry(&person.id).or_insert(&person.name);
        if *first_name != person.name {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::{describe, listed, seeded};

    fn read(names: &[&str]) -> Vec<String> {
        describe(&claims(&listed(names)))
    }

    #[test]
    fn a_name_gives_the_person_the_lateness_and_the_file() {
        for (name, claim) in [
            ("leeada_12_900_rk_4.c", "12 (leeada): rk_4.c"),
            ("de_la_cruz_LATE_12_900_a.c", "12 (de_la_cruz): a.c [late]"),
            ("late_12_900_a.c", "12 (late): a.c"),
            ("leeada_12_text.html", "12 (leeada): text.html"),
            ("anon_x7Kq_900_a.c", "x7Kq: a.c"),
            ("LATE_anon_x7Kq_900_a.c", "x7Kq: a.c [late]"),
            ("leeada_12_a.c", "-"),
            ("._leeada_12_900_a.c", "-"),
            ("anon", "-"),
        ] {
            assert_eq!(read(&[name]), [claim], "{name}");
        }
    }

    #[test]
    fn numbers_in_ordinary_names_are_no_download() {
        assert_eq!(read(&["ada_2026_10_lab/a.c"]), ["-"]);
        assert_eq!(read(&["ada_2026_10_a.c", "ben_2026_10_a.c"]), ["-", "-"]);
    }

    #[test]
    fn a_groups_name_may_end_in_a_number() {
        assert_eq!(
            read(&["team_1_101_9001_a.c", "team_2_102_9002_7_a.c", "team_3_103_text.html"]),
            ["101 (team_1): a.c", "102 (team_2): 7_a.c", "103 (team_3): text.html"]
        );
        assert_eq!(
            read(&["team_1_101_9001_a.c", "otters_102_9002_a.c", "team_2_LATE_103_9003_a.c"]),
            ["101 (team_1): a.c", "102 (otters): a.c", "103 (team_2): a.c [late]"]
        );
    }

    #[test]
    fn a_files_name_may_start_with_a_number() {
        assert_eq!(
            read(&["ada_7_9001_2026_a.c", "ben_102_9002_a.c"]),
            ["7 (ada): 2026_a.c", "102 (ben): a.c"]
        );
        assert_eq!(
            read(&["ada_1_91_701_a.c", "ada_2_92_702_a.c", "ben_3_93_703_a.c"]),
            ["1 (ada): 701_a.c", "2 (ada): 702_a.c", "3 (ben): 703_a.c"]
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_name_that_canvas_writes_is_read_back(
            name in "[b-k]{1,8}(_[b-k]{1,8})?",
            id: u32,
            attachment: u32,
            late: bool,
            file in r"[a-z0-9_]{1,12}\.c",
        ) {
            let mark = if late { "_LATE" } else { "" };
            let suffix = if late { " [late]" } else { "" };
            let written = format!("{name}{mark}_{id}_{attachment}_{file}");
            prop_assert_eq!(read(&[&written]), [format!("{id} ({name}): {file}{suffix}")]);
        }
    }
}
