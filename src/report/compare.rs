//! What differs between two runs: whose grade changed and why, and how two models' scores differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anstyle::Style;
use serde::Serialize;

use super::style::{self, BOLD};
use crate::code::Language;
use crate::digest;
use crate::error::Error;
use crate::results::folder::read_records;
use crate::results::statistics::{interval, mean};
use crate::results::{FORMAT, Record};
use crate::text::{self, number};
use crate::verdict::Verdict;

const CHANGES_SHOWN: usize = 500;
/// What a verdict can change with, in the order of `Entry::causes`.
const CAUSES: [&str; 5] = [
    "the code changed",
    "the fixtures changed",
    "the limits changed",
    "the toolchain changed",
    "the grader changed",
];

/// As little of a record as will do, since a run may have very many.
struct Entry {
    name: Option<String>,
    is_reply: bool,
    grade: Grade,
    causes: [u64; 5],
}

#[derive(Clone, Copy, PartialEq, Serialize)]
struct Grade {
    verdict: Verdict,
    score: Option<f64>,
}

#[derive(Default)]
struct Side {
    entries: BTreeMap<(String, String, usize), Entry>,
    /// For each model and unit: the group, the case's hash, and the samples graded and passed.
    units: BTreeMap<String, BTreeMap<(String, Option<Language>), Unit>>,
}

#[derive(Default)]
struct Unit {
    group: String,
    fixtures: u64,
    samples: f64,
    passed: f64,
}

impl Side {
    fn read(folder: &Path) -> Result<Side, Error> {
        let mut side = Side::default();
        for record in read_records(folder)? {
            let record: Record = record?;
            let hash = |of: &dyn std::fmt::Debug| digest::short(format!("{of:?}").as_bytes());
            let same_code_tools = hash(&(&record.toolchain, &record.protections));
            let fixtures = hash(&(&record.case_sha256, record.hidden.total));
            let causes = [
                hash(&record.sha256),
                fixtures,
                hash(&record.limits),
                same_code_tools,
                hash(&record.grader),
            ];
            if let Some(reply) = record.reply.as_ref().filter(|_| record.verdict != Verdict::Error)
            {
                let unit = side
                    .units
                    .entry(record.submitter.clone())
                    .or_default()
                    .entry((record.case.clone(), reply.asked_language))
                    .or_default();
                let passed = unit.passed + f64::from(record.verdict == Verdict::Pass);
                *unit = Unit { group: record.group, fixtures, samples: unit.samples + 1.0, passed };
            }
            let grade = Grade { verdict: record.verdict, score: record.score };
            let entry =
                Entry { name: record.name, is_reply: record.reply.is_some(), grade, causes };
            side.entries.insert((record.submitter, record.case, record.sample), entry);
        }
        Ok(side)
    }
}

#[derive(Serialize)]
pub struct Comparison {
    format: u32,
    changes: Vec<Change>,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct Change {
    submitter: String,
    name: Option<String>,
    case: String,
    sample: usize,
    old: Option<Grade>,
    new: Option<Grade>,
    why: String,
}

/// The new pass@1 less the old, over the units that both have.
#[derive(Serialize)]
struct Difference {
    old: String,
    new: String,
    units: usize,
    groups: usize,
    old_pass_at_1: f64,
    new_pass_at_1: f64,
    difference: f64,
    interval_95: Option<[f64; 2]>,
    /// False if some unit was graded on other fixtures in the two runs.
    same_fixtures: bool,
}

impl Comparison {
    pub fn of(old: &Path, new: &Path) -> Result<Comparison, Error> {
        let (old, new) = (Side::read(old)?, Side::read(new)?);
        let keys: BTreeSet<_> = old.entries.keys().chain(new.entries.keys()).collect();
        let changes = keys.into_iter().filter_map(|key| {
            let (before, after) = (old.entries.get(key), new.entries.get(key));
            let either = after.or(before)?;
            let why = match (before, after) {
                (Some(before), Some(after)) if before.grade == after.grade => return None,
                // Two replies that merely have one number are not the same submission.
                (Some(before), Some(after))
                    if !either.is_reply || before.causes[0] == after.causes[0] =>
                {
                    why(before, after)
                }
                _ if either.is_reply => return None,
                (None, _) => "only in the new run".to_owned(),
                _ => "only in the old run".to_owned(),
            };
            let (submitter, case, sample) = key.clone();
            let (old, new) = (before.map(|entry| entry.grade), after.map(|entry| entry.grade));
            Some(Change { submitter, name: either.name.clone(), case, sample, old, new, why })
        });
        // Models pair by name. Where no name is in both runs, each is set against each.
        let by_name = old.units.keys().any(|model| new.units.contains_key(model));
        let pairs = old
            .units
            .iter()
            .flat_map(|a| new.units.iter().map(move |b| (a, b)))
            .filter(|(a, b)| !by_name || a.0 == b.0);
        let differences = pairs.filter_map(|((old, before), (new, after))| {
            let both: Vec<(&Unit, &Unit)> =
                before.iter().filter_map(|(key, unit)| Some((unit, after.get(key)?))).collect();
            let share = |unit: &Unit| unit.passed / unit.samples;
            let gains: Vec<(&str, f64)> =
                both.iter().map(|(a, b)| (&*b.group, share(b) - share(a))).collect();
            Some(Difference {
                old: old.clone(),
                new: new.clone(),
                units: both.len(),
                groups: gains.iter().map(|(group, _)| group).collect::<BTreeSet<_>>().len(),
                old_pass_at_1: mean(both.iter().map(|(a, _)| share(a)))?,
                new_pass_at_1: mean(both.iter().map(|(_, b)| share(b)))?,
                difference: mean(gains.iter().map(|(_, gain)| *gain))?,
                interval_95: interval(&gains).map(|ends| ends.map(|end| end.clamp(-1.0, 1.0))),
                same_fixtures: both.iter().all(|(a, b)| a.fixtures == b.fixtures),
            })
        });
        let differences: Vec<Difference> = differences.collect();
        if differences.is_empty() && !old.units.is_empty() && !new.units.is_empty() {
            return Err(Error::Input("the two runs have no case in one language in common; sample both from the same prompts".into()));
        }
        Ok(Comparison { format: FORMAT, changes: changes.collect(), differences })
    }

    pub fn render(&self) -> String {
        let grade = |grade: Option<Grade>| match grade {
            Some(Grade { verdict, score }) => {
                (style::of(verdict), format!("{verdict} {}", score.map(number).unwrap_or_default()))
            }
            None => (Style::new(), "-".to_owned()),
        };
        let row = |Change { submitter, name, case, sample, old, new, why }: &Change| {
            let who =
                name.as_ref().map_or(submitter.clone(), |name| format!("{name} ({submitter})"));
            let case = if *sample > 0 { format!("{case} #{sample}") } else { case.clone() };
            vec![
                (Style::new(), who),
                (Style::new(), case),
                grade(*old),
                grade(*new),
                (Style::new(), why.clone()),
            ]
        };
        let mut page = String::new();
        if !self.changes.is_empty() {
            let header = ["submitter", "case", "old", "new", "why"]
                .map(|title| (BOLD, title.to_owned()))
                .into();
            page += &style::grid(
                &[header]
                    .into_iter()
                    .chain(self.changes.iter().take(CHANGES_SHOWN).map(row))
                    .collect::<Vec<_>>(),
            );
        }
        if !self.changes.is_empty() || self.differences.is_empty() {
            let cut =
                if self.changes.len() > CHANGES_SHOWN { "; --json lists them all" } else { "" };
            page += &format!("{} changed{cut}\n", text::count(self.changes.len(), "grade"));
        }
        for Difference {
            old,
            new,
            old_pass_at_1,
            new_pass_at_1,
            difference,
            units,
            groups,
            interval_95,
            same_fixtures,
        } in &self.differences
        {
            let interval = interval_95
                .map_or("no interval from one group".to_owned(), |[low, high]| {
                    format!("95% interval [{low:+.3}, {high:+.3}]")
                });
            let over =
                format!("{} in {}", text::count(*units, "unit"), text::count(*groups, "group"));
            let line = format!(
                "pass@1 of {old} {old_pass_at_1:.3}, of {new} {new_pass_at_1:.3}: paired difference {difference:+.3}, {interval}, over {over}"
            );
            page += &(text::inert_line(&line) + "\n");
            page.extend((!same_fixtures).then_some(
                "  These were graded on different fixtures, so the scores are not comparable.\n",
            ));
        }
        page
    }
}

fn why(before: &Entry, after: &Entry) -> String {
    // New code may be in another language, and then the toolchain says nothing more.
    let counts = |i: &usize| {
        before.causes[*i] != after.causes[*i] && (*i != 3 || before.causes[0] == after.causes[0])
    };
    let causes: Vec<&str> = (0..CAUSES.len()).filter(counts).map(|i| CAUSES[i]).collect();
    match (before.grade.verdict, after.grade.verdict) {
        (Verdict::Error, _) | (_, Verdict::Error) => {
            "the grader failed in one of the runs".to_owned()
        }
        _ if !causes.is_empty() => causes.join(", "),
        (old, new) if old == new => "the scoring changed".to_owned(),
        _ => "nothing else changed, so the code does not always do the same".to_owned(),
    }
}
