//! Blackboard: the names in its download. Its gradebook is not filled in.
//!
//! A file is named `<title>_<user>_attempt_<YYYY-MM-DD-hh-mm-ss>_<file>`. Each attempt also has a
//! receipt, with `.txt` straight after the time.

use std::collections::BTreeMap;

use super::platform::Platform;
use crate::files::MIB;
use crate::intake::download::{Claim, Download, Person};
use crate::intake::naming::is_digits;
use crate::intake::{Content, Entry};
use crate::text;

const TIME_FORM: &str = "YYYY-MM-DD-hh-mm-ss";

pub struct Blackboard;

impl Download for Blackboard {
    fn platform_name(&self) -> &'static str {
        "Blackboard"
    }

    fn claims(&self, entries: &[Entry]) -> Vec<Option<Claim>> {
        let attempts = AttemptIndex::of(entries);
        let title_length = attempts.title_length();
        entries.iter().map(|entry| attempts.claim(entry, title_length)).collect()
    }
}

impl Platform for Blackboard {}

/// The parts of an entry's name.
struct AttemptName<'a> {
    /// `<title>_<user>`. Both may hold underscores, so one name cannot show where the title ends.
    title_and_user: &'a str,
    time: &'a str,
    /// `_<file>`, or `.txt` for a receipt.
    after_time: &'a str,
}

impl AttemptName<'_> {
    fn of(entry: &Entry) -> Option<AttemptName<'_>> {
        if entry.name.starts_with("._") {
            return None;
        }
        for (at, word) in entry.top().match_indices("_attempt_") {
            let after_word = &entry.name[at + word.len()..];
            if let Some((time, after_time)) = after_word.split_at_checked(TIME_FORM.len())
                && is_time(time)
            {
                return Some(AttemptName { title_and_user: &entry.name[..at], time, after_time });
            }
        }
        None
    }

    fn is_receipt(&self) -> bool {
        self.after_time == ".txt"
    }

    /// The path that the submitter gave the file. A receipt is known by its time.
    fn own_path(&self) -> String {
        match self.after_time.strip_prefix('_') {
            Some(path) => path.to_owned(),
            None => format!("{}{}", self.time, self.after_time),
        }
    }
}

/// Whether the text has digits and hyphens just where [`TIME_FORM`] has letters and hyphens.
fn is_time(text: &str) -> bool {
    let lengths = text.split('-').map(str::len);
    text.split('-').all(is_digits) && lengths.eq(TIME_FORM.split('-').map(str::len))
}

/// What the whole download says of each submitter. Both maps are keyed by `<title>_<user>`.
struct AttemptIndex<'a> {
    latest_time: BTreeMap<&'a str, &'a str>,
    person_on_receipt: BTreeMap<&'a str, Person>,
}

impl<'a> AttemptIndex<'a> {
    fn of(entries: &'a [Entry]) -> AttemptIndex<'a> {
        let mut latest_time = BTreeMap::new();
        let mut person_on_receipt = BTreeMap::new();
        for entry in entries {
            let Some(name) = AttemptName::of(entry) else { continue };
            let latest = latest_time.entry(name.title_and_user).or_insert(name.time);
            if name.time > *latest {
                *latest = name.time;
            }
            if name.is_receipt()
                && let Some(person) = read_receipt(entry)
                && name.title_and_user.ends_with(&format!("_{}", person.id))
            {
                person_on_receipt.insert(name.title_and_user, person);
            }
        }
        AttemptIndex { latest_time, person_on_receipt }
    }

    /// The length of the `<title>_` that every entry starts with, if they share one.
    ///
    /// A receipt settles where the title ends. Failing that, the title is all that is shared.
    fn title_length(&self) -> Option<usize> {
        if let Some((title_and_user, person)) = self.person_on_receipt.first_key_value() {
            let length = title_and_user.len() - person.id.len();
            if self.all_start_with(&title_and_user[..length]) {
                return Some(length);
            }
        }
        let (first, _) = self.latest_time.first_key_value()?;
        let mut lengths = first.rmatch_indices('_').map(|(at, _)| at + 1);
        lengths.find(|&length| self.all_start_with(&first[..length]))
    }

    fn all_start_with(&self, title: &str) -> bool {
        self.latest_time.keys().all(|title_and_user| title_and_user.starts_with(title))
    }

    fn claim(&self, entry: &Entry, title_length: Option<usize>) -> Option<Claim> {
        let name = AttemptName::of(entry)?;
        let person = self.person(name.title_and_user, title_length);
        let mut claim = Claim::new(person, entry, &name.own_path());
        if name.is_receipt() {
            claim.entry.content = Content::Ignored("a receipt");
        } else if name.time != self.latest_time[name.title_and_user] {
            claim.entry.supersede();
        }
        Some(claim)
    }

    /// The person on the receipt, or else the user after the title, or else after the last `_`.
    fn person(&self, title_and_user: &str, title_length: Option<usize>) -> Person {
        if let Some(person) = self.person_on_receipt.get(title_and_user) {
            return person.clone();
        }
        let user = match title_length {
            Some(length) => &title_and_user[length..],
            None => title_and_user.rsplit('_').next().unwrap_or(title_and_user),
        };
        Person { id: user.to_owned(), name: None }
    }
}

/// The person in a receipt's line `Name: <full name> (<user>)`.
fn read_receipt(receipt: &Entry) -> Option<Person> {
    let text = text::decode(&receipt.read(MIB).ok()?);
    let line = text.lines().find_map(|line| line.strip_prefix("Name: "))?;
    let (name, user) = line.trim().strip_suffix(')')?.rsplit_once(" (")?;
    Some(Person { id: user.to_owned(), name: Some(name.to_owned()) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::{describe, file, listed, seeded};

    fn read(names: &[&str]) -> Vec<String> {
        describe(&Blackboard.claims(&listed(names)))
    }

    #[test]
    fn only_a_persons_latest_attempt_counts() {
        assert_eq!(
            read(&[
                "Lab_1_ada_attempt_2026-03-02-09-00-00_a.c",
                "Lab_1_ada_attempt_2026-03-01-23-59-59_a.c",
                "Lab_1_b_lee_attempt_2026-03-01-10-00-00_a.c",
            ]),
            ["ada: a.c", "ada: a.c [an earlier attempt]", "b_lee: a.c"]
        );
    }

    #[test]
    fn a_receipt_gives_the_name_and_settles_where_the_title_ends() {
        let entries = [
            file("Lab_s_1_attempt_2026-03-01-10-00-00.txt", "Name: Ada (A.) Lee (s_1)\n"),
            file("Lab_s_2_attempt_2026-03-01-10-00-00_a.c", ""),
        ];
        assert_eq!(
            describe(&Blackboard.claims(&entries)),
            ["s_1 (Ada (A.) Lee): 2026-03-01-10-00-00.txt [a receipt]", "s_2: a.c"]
        );
    }

    #[test]
    fn a_name_needs_a_whole_time() {
        for name in [
            "Lab_ada_attempt_2_a.c",
            "Lab_ada_attempt_26-03-01-10-00-0000_a.c",
            "._Lab_ada_attempt_2026-03-01-10-00-00_a.c",
        ] {
            assert_eq!(read(&[name]), ["-"], "{name}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn names_that_blackboard_writes_are_read_back(
            title in "[A-Z][a-z0-9_ ]{0,10}",
            one in "a[a-z0-9_]{0,6}",
            other in "b[a-z0-9_]{0,6}",
            file in r"[a-z0-9_]{1,12}\.c",
        ) {
            let first = format!("{title}_{one}_attempt_2026-03-01-10-00-00_{file}");
            let second = format!("{title}_{other}_attempt_2026-03-02-10-00-00_{file}");
            let claims = [format!("{one}: {file}"), format!("{other}: {file}")];
            prop_assert_eq!(read(&[&first, &second]), claims);
        }
    }
}
