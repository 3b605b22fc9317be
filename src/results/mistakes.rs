//! Grouping one case's records by how they went wrong.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::detail::Detail;
use super::record::Record;
use crate::intake::{FileNote, Handling};
use crate::suite::Role;
use crate::text;
use crate::verdict::Verdict;

/// How many characters of a path are looked for in a message, which cuts a long path short.
const PATH_START: usize = 100;

/// What the records of a group have in common. Groups of one size are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MistakeKind {
    /// They behave like the broken code.
    Unchanged,
    /// They behave like the case's unsuccessful fix.
    UnsuccessfulFix,
    /// They behave like some other known-bad code.
    Known,
    /// They have one fingerprint, and this verdict.
    Shared(Verdict),
    /// They have no fingerprint, and this verdict.
    Verdict(Verdict),
    /// They have no answer, although their submitters handed in a file that needs a person.
    UnusableFile,
    /// They fail in many ways, each too rare to be listed.
    Rare,
}

/// The records that went wrong in one way. `E` is what the caller keeps of one of them as an example.
pub struct MistakeGroup<E> {
    pub kind: MistakeKind,
    /// The records' [`Record::mistake_name`], if they have one.
    pub name: Option<String>,
    /// The [`Detail::behaviour`] of the example.
    pub behaviour: Option<String>,
    /// Whether some record has another behaviour, as it may on the hidden fixtures.
    pub behaviour_varies: bool,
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
        detail: Option<&Detail>,
        example: impl FnOnce() -> E,
    ) -> Option<usize> {
        let mut key = record.mistake()?;
        let mut kind = MistakeKind::of(record);
        let is_new_fingerprint =
            matches!(kind, MistakeKind::Shared(_)) && !self.numbers.contains_key(&key);
        if is_new_fingerprint && self.groups.len() >= self.group_limit {
            // This is also the key of a wrong answer that has no fingerprint.
            key = Verdict::Wrong.to_string();
            kind = MistakeKind::Rare;
        }
        Some(self.add_to_group(key, kind, record, detail, example))
    }

    /// Counts a missing answer of someone who handed in an unusable file, apart from the other
    /// missing answers, and returns the number of that mistake.
    pub fn add_unusable(&mut self, record: &Record, example: impl FnOnce() -> E) -> usize {
        let key = "unusable".to_owned();
        self.add_to_group(key, MistakeKind::UnusableFile, record, None, example)
    }

    /// Adds a record to the group with this key, which may be new, and returns the group's number.
    fn add_to_group(
        &mut self,
        key: String,
        kind: MistakeKind,
        record: &Record,
        detail: Option<&Detail>,
        example: impl FnOnce() -> E,
    ) -> usize {
        if let Some(&number) = self.numbers.get(&key) {
            let group = &mut self.groups[number];
            group.count += 1;
            match detail {
                Some(detail) if group.example_has_detail => {
                    group.behaviour_varies |= detail.behaviour != group.behaviour;
                }
                Some(detail) => {
                    group.example = example();
                    group.example_has_detail = true;
                    group.behaviour = detail.behaviour.clone();
                }
                None => {}
            }
            return number;
        }
        let number = self.groups.len();
        self.numbers.insert(key, number);
        self.groups.push(MistakeGroup {
            kind,
            name: record.mistake_name().map(str::to_owned),
            behaviour: detail.and_then(|detail| detail.behaviour.clone()),
            behaviour_varies: false,
            count: 1,
            numbers: vec![number],
            hint: record.hint.clone(),
            example: example(),
            example_has_detail: detail.is_some(),
        });
        number
    }

    /// The groups, from the largest to the smallest. Past the first `most_fingerprints` groups that
    /// only a fingerprint names, the rest of those are joined into one, which comes last.
    pub fn into_groups(mut self, most_fingerprints: usize) -> Vec<MistakeGroup<E>> {
        self.groups.sort_by_key(|group| (Reverse(group.count), group.kind));
        let mut listed = Vec::new();
        let mut rare = Vec::new();
        let mut fingerprints = 0;
        for group in self.groups {
            match group.kind {
                MistakeKind::Shared(_) if fingerprints < most_fingerprints => {
                    fingerprints += 1;
                    listed.push(group);
                }
                MistakeKind::Shared(_) | MistakeKind::Rare => rare.push(group),
                _ => listed.push(group),
            }
        }
        if let Some(joined) = rare.into_iter().reduce(MistakeGroup::join) {
            let kind = MistakeKind::Rare;
            listed.push(MistakeGroup { kind, name: None, behaviour: None, hint: None, ..joined });
        }
        listed
    }
}

impl<E> MistakeGroup<E> {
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

/// The files that need a person, such as a PDF, by their submitters.
pub struct UnusableFiles<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> UnusableFiles<'a> {
    pub fn among(notes: &'a [FileNote]) -> UnusableFiles<'a> {
        let mut paths: HashMap<&str, Vec<&str>> = HashMap::new();
        for note in notes.iter().filter(|note| note.handling == Handling::NeedsAPerson) {
            paths.entry(&note.submitter).or_default().push(&note.path);
        }
        UnusableFiles(paths)
    }

    /// Whether the record is of a missing answer, and one of the files may have been meant as that.
    ///
    /// The message of a missing answer names the submitter's files that are for no other case.
    pub fn explain(&self, record: &Record) -> bool {
        let Some(paths) = self.0.get(record.submitter.as_str()) else { return false };
        record.verdict == Verdict::Missing
            && paths.iter().any(|path| {
                let start: String = path.chars().take(PATH_START).collect();
                record.message.contains(&*text::inert(&start))
            })
    }
}

impl MistakeKind {
    fn of(record: &Record) -> MistakeKind {
        match record.matches.as_deref().map(Role::of_name) {
            Some(Role::Broken) => MistakeKind::Unchanged,
            Some(Role::Attempt) => MistakeKind::UnsuccessfulFix,
            Some(_) => MistakeKind::Known,
            None if record.fingerprint.is_some() => MistakeKind::Shared(record.verdict),
            None if record.verdict == Verdict::Wrong => MistakeKind::Rare,
            None => MistakeKind::Verdict(record.verdict),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::MistakeKind::{Known, Rare, Shared, Unchanged, UnsuccessfulFix};
    use super::*;
    use crate::results::testing::record;
    use crate::verdict::Verdict::{Crash, Missing, Wrong};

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
            let detail = Detail { behaviour: Some(record.message.clone()), ..Detail::default() };
            counter.add(record, detailed.contains(&place).then_some(&detail), || place);
        }
        counter.into_groups(3)
    }

    fn kinds_and_counts(groups: &[MistakeGroup<usize>]) -> Vec<(MistakeKind, usize)> {
        groups.iter().map(|group| (group.kind, group.count)).collect()
    }

    #[test]
    fn groups_are_listed_by_size_and_then_by_kind() {
        let records = [
            record("s", "a", Missing),
            Record { verdict: Crash, ..wrong("index") },
            record("s", "a", Verdict::Pass),
            record("s", "a", Wrong),
            wrong("own"),
            like("off-by-one"),
            wrong("common"),
            wrong("common"),
            like("attempt"),
            like("broken"),
        ];
        let groups = groups(100, &records, &[]);
        let wanted = [
            (Shared(Wrong), 2),
            (Unchanged, 1),
            (UnsuccessfulFix, 1),
            (Known, 1),
            (Shared(Wrong), 1),
            (Shared(Crash), 1),
            (MistakeKind::Verdict(Missing), 1),
            (Rare, 1),
        ];
        assert_eq!(kinds_and_counts(&groups), wanted);
        let names: Vec<&str> = groups.iter().filter_map(|group| group.name.as_deref()).collect();
        assert_eq!(names, ["common", "broken", "attempt", "off-by-one", "own", "index"]);
        assert_eq!(groups[3].hint.as_deref(), Some("look"));
    }

    #[test]
    fn records_with_one_mistake_get_one_number() {
        let mut counter = MistakeCounter::new(100);
        let records = [wrong("x"), wrong("y"), record("s", "a", Verdict::Pass), wrong("y")];
        let numbers = records.map(|record| counter.add(&record, None, || ()));
        assert_eq!(numbers, [Some(0), Some(1), None, Some(1)]);
    }

    #[test]
    fn the_rarest_fingerprints_are_joined_and_lose_their_names() {
        let records = ["a", "b", "c", "d", "e", "e"].map(wrong);
        let groups = groups(100, &records, &[2]);
        assert_eq!(kinds_and_counts(&groups[2..]), [(Shared(Wrong), 1), (Rare, 2)]);
        assert!(groups[3].name.is_none() && groups[3].behaviour.is_none());
        assert_eq!(groups[3].numbers, [2, 3]);
    }

    #[test]
    fn at_the_limit_only_new_fingerprints_become_rare() {
        let missing = record("s", "a", Missing);
        let records = [wrong("x"), wrong("y"), wrong("y"), wrong("x"), like("bad"), missing];
        let wanted =
            [(Shared(Wrong), 2), (Known, 1), (MistakeKind::Verdict(Missing), 1), (Rare, 2)];
        assert_eq!(kinds_and_counts(&groups(1, &records, &[])), wanted);
    }

    #[test]
    fn the_example_is_the_first_record_with_a_detail() {
        let alike = [wrong("x"), wrong("x"), wrong("x"), wrong("x")];
        assert_eq!(groups(100, &alike, &[])[0].example, 0);
        assert_eq!(groups(100, &alike, &[0, 2])[0].example, 0);
        assert_eq!(groups(100, &alike, &[2, 3])[0].example, 2);
        let rare = ["a", "b", "c", "x", "y", "z"].map(wrong);
        assert_eq!(groups(100, &rare, &[4, 5])[3].example, 4);
    }

    #[test]
    fn a_group_has_its_examples_behaviour_and_knows_whether_others_differ() {
        let records = ["low", "high", "high"].map(|it| Record { message: it.into(), ..wrong("x") });
        for (detailed, behaviour, varies) in [([0, 1], "low", true), ([1, 2], "high", false)] {
            let group = &groups(100, &records, &detailed)[0];
            assert_eq!(group.behaviour.as_deref(), Some(behaviour));
            assert_eq!(group.behaviour_varies, varies);
        }
    }
}
