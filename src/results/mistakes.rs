//! Grouping one case's records by how they went wrong.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::record::Record;
use crate::suite::Role;
use crate::verdict::Verdict;

/// Past this many of a case's shared errors, the rarer ones are counted together.
const SHARED_LISTED: usize = 8;

/// What the records of a group have in common. Groups are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MistakeKind {
    /// They behave like the broken code.
    Unchanged,
    /// They behave like the case's unsuccessful fix.
    UnsuccessfulFix,
    /// They give the same outputs as each other, and perhaps as some other known-bad code.
    Shared,
    /// Their outputs are wrong, in ways that few others share.
    Rare,
    /// They have this verdict, which is not `wrong`.
    Verdict(Verdict),
}

/// The records that went wrong in one way. `E` is what the caller keeps of one of them as an example.
pub struct MistakeGroup<E> {
    pub kind: MistakeKind,
    /// For a shared error, the name of the known-bad code that has it too.
    pub known_error: Option<String>,
    pub count: usize,
    /// The numbers that [`MistakeCounter::add`] returned for the group's records.
    pub numbers: Vec<usize>,
    pub hint: Option<String>,
    pub example: E,
    example_has_detail: bool,
}

/// Sorts one case's records into groups as they are read, in bounded memory.
pub struct MistakeCounter<E> {
    groups: Vec<MistakeGroup<E>>,
    /// The place in `groups` of each [`Record::mistake`].
    numbers: HashMap<String, usize>,
    /// Once there are this many groups, a new fingerprint counts as a rare error.
    group_limit: usize,
}

impl<E> MistakeCounter<E> {
    pub fn new(group_limit: usize) -> MistakeCounter<E> {
        MistakeCounter { groups: Vec::new(), numbers: HashMap::new(), group_limit }
    }

    /// Counts a record, and returns the number of its mistake. A record that passed has none.
    ///
    /// `example` is called if the record is to be its group's example. That is the first record whose
    /// detail was kept, or failing that the first record.
    pub fn add(
        &mut self,
        record: &Record,
        has_detail: bool,
        example: impl FnOnce() -> E,
    ) -> Option<usize> {
        let mut key = record.mistake()?;
        let mut kind = MistakeKind::of(record);
        let is_new_fingerprint = kind == MistakeKind::Shared
            && record.matches.is_none()
            && !self.numbers.contains_key(&key);
        if is_new_fingerprint && self.groups.len() >= self.group_limit {
            // This is also the key of a wrong answer that has no fingerprint.
            key = Verdict::Wrong.to_string();
            kind = MistakeKind::Rare;
        }

        if let Some(&number) = self.numbers.get(&key) {
            let group = &mut self.groups[number];
            group.count += 1;
            if has_detail && !group.example_has_detail {
                group.example = example();
                group.example_has_detail = true;
            }
            return Some(number);
        }
        let number = self.groups.len();
        self.numbers.insert(key, number);
        self.groups.push(MistakeGroup {
            kind,
            known_error: if kind == MistakeKind::Shared { record.matches.clone() } else { None },
            count: 1,
            numbers: vec![number],
            hint: record.hint.clone(),
            example: example(),
            example_has_detail: has_detail,
        });
        Some(number)
    }

    /// The groups in the order of their kinds, and the commonest first within a kind. All the rare
    /// errors are joined into one group.
    pub fn into_groups(mut self) -> Vec<MistakeGroup<E>> {
        self.groups.sort_by_key(|group| Reverse(group.count));
        let mut listed = Vec::new();
        let mut rare = Vec::new();
        let mut shared_listed = 0;
        for group in self.groups {
            if group.kind == MistakeKind::Rare || group.is_one_submitters_own() {
                rare.push(group);
            } else if group.kind != MistakeKind::Shared {
                listed.push(group);
            } else if shared_listed < SHARED_LISTED {
                shared_listed += 1;
                listed.push(group);
            } else {
                rare.push(group);
            }
        }
        if let Some(joined) = rare.into_iter().reduce(MistakeGroup::join) {
            let kind = MistakeKind::Rare;
            listed.push(MistakeGroup { kind, known_error: None, hint: None, ..joined });
        }
        listed.sort_by_key(|group| group.kind);
        listed
    }
}

impl<E> MistakeGroup<E> {
    /// Whether it is a fingerprint that only one record has, and no known-bad code.
    fn is_one_submitters_own(&self) -> bool {
        self.kind == MistakeKind::Shared && self.known_error.is_none() && self.count == 1
    }

    fn join(mut self, other: MistakeGroup<E>) -> MistakeGroup<E> {
        self.count += other.count;
        self.numbers.extend(other.numbers);
        if !self.example_has_detail {
            self.example = other.example;
            self.example_has_detail = other.example_has_detail;
        }
        self
    }
}

impl MistakeKind {
    fn of(record: &Record) -> MistakeKind {
        match record.matches.as_deref().map(Role::of_name) {
            Some(Role::Broken) => MistakeKind::Unchanged,
            Some(Role::Attempt) => MistakeKind::UnsuccessfulFix,
            Some(_) => MistakeKind::Shared,
            None if record.verdict != Verdict::Wrong => MistakeKind::Verdict(record.verdict),
            None if record.fingerprint.is_some() => MistakeKind::Shared,
            None => MistakeKind::Rare,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::MistakeKind::{Rare, Shared, Unchanged, UnsuccessfulFix};
    use super::*;
    use crate::results::testing::record;

    fn wrong(fingerprint: &str) -> Record {
        Record { fingerprint: Some(fingerprint.to_owned()), ..record("s", "a", Verdict::Wrong) }
    }

    fn like(reference: &str) -> Record {
        Record { matches: Some(reference.to_owned()), hint: Some("look".into()), ..wrong("known") }
    }

    /// The groups of these records, each with the place of its example among them.
    fn groups(limit: usize, records: &[Record], detailed: &[usize]) -> Vec<MistakeGroup<usize>> {
        let mut counter = MistakeCounter::new(limit);
        for (place, record) in records.iter().enumerate() {
            counter.add(record, detailed.contains(&place), || place);
        }
        counter.into_groups()
    }

    fn kinds_and_counts(groups: &[MistakeGroup<usize>]) -> Vec<(MistakeKind, usize)> {
        groups.iter().map(|group| (group.kind, group.count)).collect()
    }

    #[test]
    fn groups_are_listed_by_kind_and_then_by_size() {
        let records = [
            record("s", "a", Verdict::Missing),
            record("s", "a", Verdict::Crash),
            record("s", "a", Verdict::Pass),
            record("s", "a", Verdict::Wrong),
            wrong("own"),
            like("off-by-one"),
            wrong("common"),
            wrong("common"),
            like("attempt"),
            like("broken"),
        ];
        let groups = groups(100, &records, &[]);
        let wanted = [
            (Unchanged, 1),
            (UnsuccessfulFix, 1),
            (Shared, 2),
            (Shared, 1),
            (Rare, 2),
            (MistakeKind::Verdict(Verdict::Crash), 1),
            (MistakeKind::Verdict(Verdict::Missing), 1),
        ];
        assert_eq!(kinds_and_counts(&groups), wanted);
        assert_eq!(groups[0].known_error, None);
        assert_eq!(groups[3].known_error.as_deref(), Some("off-by-one"));
        assert_eq!(groups[3].hint.as_deref(), Some("look"));
        assert_eq!(groups[4].numbers, [2, 3]);
    }

    #[test]
    fn records_with_one_mistake_get_one_number() {
        let mut counter = MistakeCounter::new(100);
        let records = [wrong("x"), wrong("y"), record("s", "a", Verdict::Pass), wrong("y")];
        let numbers = records.map(|record| counter.add(&record, false, || ()));
        assert_eq!(numbers, [Some(0), Some(1), None, Some(1)]);
    }

    #[test]
    fn shared_errors_after_the_eighth_are_rare_and_lose_their_names_and_hints() {
        let records: Vec<Record> = (0..11).map(|number| like(&format!("bad-{number}"))).collect();
        let groups = groups(100, &records, &[]);
        assert_eq!(kinds_and_counts(&groups[7..]), [(Shared, 1), (Rare, 3)]);
        assert!(groups[8].known_error.is_none() && groups[8].hint.is_none());
    }

    #[test]
    fn at_the_limit_only_new_fingerprints_become_rare() {
        let crash = record("s", "a", Verdict::Crash);
        let records = [wrong("x"), wrong("y"), wrong("y"), wrong("x"), like("bad"), crash];
        let wanted =
            [(Shared, 2), (Shared, 1), (Rare, 2), (MistakeKind::Verdict(Verdict::Crash), 1)];
        assert_eq!(kinds_and_counts(&groups(1, &records, &[])), wanted);
    }

    #[test]
    fn the_example_is_the_first_record_with_a_detail() {
        let alike = [wrong("x"), wrong("x"), wrong("x"), wrong("x")];
        assert_eq!(groups(100, &alike, &[])[0].example, 0);
        assert_eq!(groups(100, &alike, &[0, 2])[0].example, 0);
        assert_eq!(groups(100, &alike, &[2, 3])[0].example, 2);
        let rare = [wrong("x"), wrong("y"), wrong("z")];
        assert_eq!(groups(100, &rare, &[1, 2])[0].example, 1);
    }
}
