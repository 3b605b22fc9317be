//! One case's records, grouped by how they went wrong.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::data::{Answer, Data};
use super::{line, prose};
use crate::results::{Detail, Record};
use crate::verdict::Verdict;

/// Past this many of a case's shared errors, the rarer ones are counted together.
const SHARED_SHOWN: usize = 8;

/// A line of the report, such as "61 unchanged".
pub struct Mistake {
    pub count: usize,
    pub words: String,
    pub hint: Option<String>,
    /// Its place among the page's examples.
    pub example: usize,
}

/// In the order in which they are shown.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Unchanged,
    UnsuccessfulFix,
    /// The same outputs as each other, and perhaps as the known-bad code of this name.
    Shared(Option<String>),
    Rare,
    Verdict(Verdict),
}

struct Group<'a> {
    kind: Kind,
    count: usize,
    /// The numbers that `Census::add` gave its records.
    numbers: Vec<usize>,
    hint: Option<String>,
    example: Answer<'a>,
}

#[derive(Default)]
pub struct Census<'a> {
    groups: Vec<Group<'a>>,
    numbers: HashMap<String, usize>,
    /// With this many groups, a new fingerprint counts as a rare error.
    limit: usize,
}

impl<'a> Census<'a> {
    pub fn new(limit: usize) -> Census<'a> {
        Census { limit, ..Census::default() }
    }

    /// Counts a record, and gives the number of its mistake if it has one.
    pub fn add(&mut self, record: &Record, detail: Option<&'a Detail>) -> Option<usize> {
        let (mut key, mut kind) = (record.mistake()?, Kind::of(record));
        let is_full = self.groups.len() >= self.limit;
        if is_full && kind == Kind::Shared(None) && !self.numbers.contains_key(&key) {
            (key, kind) = (Verdict::Wrong.to_string(), Kind::Rare);
        }
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let (numbers, hint) = (vec![self.groups.len()], record.hint.as_deref().map(prose));
            let example = Answer::of(record, detail);
            self.groups.push(Group { kind, count: 0, numbers, hint, example });
            self.groups.len() - 1
        });
        let group = &mut self.groups[number];
        group.count += 1;
        if detail.is_some() && group.example.detail.is_none() {
            group.example = Answer::of(record, detail);
        }
        Some(number)
    }

    /// Puts an example of each in `data`.
    pub fn into_mistakes(mut self, column: usize, data: &mut Data) -> Vec<Mistake> {
        self.groups.sort_by_key(|group| Reverse(group.count));
        let mut shared = 0;
        let (rare, mut groups): (Vec<Group>, Vec<Group>) =
            self.groups.into_iter().partition(|group| match &group.kind {
                Kind::Shared(None) if group.count == 1 => true,
                Kind::Shared(_) => {
                    shared += 1;
                    shared > SHARED_SHOWN
                }
                kind => *kind == Kind::Rare,
            });
        let rare = rare.into_iter().reduce(Group::join);
        groups.extend(rare.map(|group| Group { kind: Kind::Rare, hint: None, ..group }));
        groups.sort_by(|a, b| match (&a.kind, &b.kind) {
            (Kind::Shared(_), Kind::Shared(_)) => b.count.cmp(&a.count),
            (a, b) => a.cmp(b),
        });
        let mistake = |group: Group| Mistake {
            count: group.count,
            words: group.kind.words(group.count),
            hint: group.hint,
            example: data.add_example(column, group.numbers, &group.example),
        };
        groups.into_iter().map(mistake).collect()
    }
}

impl<'a> Group<'a> {
    fn join(mut self, other: Group<'a>) -> Group<'a> {
        self.count += other.count;
        self.numbers.extend(other.numbers);
        if self.example.detail.is_none() {
            self.example = other.example;
        }
        self
    }
}

impl Kind {
    fn of(record: &Record) -> Kind {
        match (record.matches.as_deref(), record.verdict) {
            (Some("broken"), _) => Kind::Unchanged,
            (Some("attempt"), _) => Kind::UnsuccessfulFix,
            (Some(name), _) => Kind::Shared(Some(line(name))),
            (None, Verdict::Wrong) if record.fingerprint.is_some() => Kind::Shared(None),
            (None, Verdict::Wrong) => Kind::Rare,
            (None, verdict) => Kind::Verdict(verdict),
        }
    }

    /// What follows the count.
    fn words(&self, count: usize) -> String {
        match self {
            Kind::Unchanged => "unchanged",
            Kind::UnsuccessfulFix => "made the unsuccessful fix",
            Kind::Shared(Some(name)) => return format!("made the known error “{name}”"),
            Kind::Shared(None) => "share this other error",
            Kind::Rare if count == 1 => "made an error of their own",
            Kind::Rare => "made various rarer errors",
            Kind::Verdict(Verdict::Crash) => "crashed",
            Kind::Verdict(Verdict::Timeout) => "ran out of time",
            Kind::Verdict(Verdict::Memory) => "ran out of memory",
            Kind::Verdict(Verdict::Forbidden) => "did something forbidden",
            Kind::Verdict(Verdict::CompileError) => "did not compile",
            Kind::Verdict(Verdict::Invalid) => "gave nothing that could be run",
            Kind::Verdict(Verdict::Missing) => "submitted nothing",
            Kind::Verdict(Verdict::Error) => "met an error of the grader's",
            Kind::Verdict(verdict @ (Verdict::Pass | Verdict::Wrong)) => verdict.name(),
        }
        .to_owned()
    }
}
