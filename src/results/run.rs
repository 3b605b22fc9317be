//! A whole run. Every report is made from this alone, so merged shards give the same reports.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Write};

use super::attention::{self, Attention};
use super::detail::{DETAILED_SAMPLES, Detail};
use super::plan::Plan;
use super::record::Record;
use super::same_answers::SameAnswers;
use super::spool::RecordSpool;
use super::tally::Tally;
use crate::verdict::Verdict;

/// The first sample with each mistake keeps its detail too, for this many mistakes of a case.
const DETAILED_MISTAKES: usize = 30;

/// A run's plan, its records and their sums.
pub struct RunResults {
    pub plan: Plan,
    pub tally: Tally,
    /// By a record's place in this run. Every person's answer has a detail, but few of a model's do.
    pub details: BTreeMap<usize, Detail>,
    /// For each of the plan's cases, the first [`DETAILED_MISTAKES`] different mistakes.
    mistakes_seen: Vec<HashSet<String>>,
    /// The places, among the plan's decisions, of those that are about some record.
    decisions_used: HashSet<usize>,
    /// For each of the plan's cases, what to say of the decisions that contradict each other.
    conflicts: Vec<BTreeSet<String>>,
    /// For each of the plan's cases, the people's answers.
    answers: Vec<SameAnswers>,
    spool: RecordSpool,
    record_count: usize,
}

impl RunResults {
    /// Starts a run with no records. It will keep them in `spool`, which is an empty temporary file.
    pub fn new(plan: Plan, spool: File) -> RunResults {
        RunResults {
            tally: Tally::new(plan.cases.len()),
            details: BTreeMap::new(),
            mistakes_seen: vec![HashSet::new(); plan.cases.len()],
            decisions_used: HashSet::new(),
            conflicts: vec![BTreeSet::new(); plan.cases.len()],
            answers: vec![SameAnswers::default(); plan.cases.len()],
            spool: RecordSpool::new(spool),
            record_count: 0,
            plan,
        }
    }

    /// Adds the next record as it is. Commands go through a `Collector`, which settles errors first.
    pub fn add(&mut self, record: &Record, detail: Option<Detail>) -> io::Result<()> {
        let Some(column) = self.plan.column_of(&record.case) else {
            let why = format!("a record is for the unknown case {}", record.case);
            return Err(io::Error::other(why));
        };
        self.tally.add(record, column);
        for (place, decision) in self.plan.adjustments.decisions.iter().enumerate() {
            if decision.is_about(record) {
                self.decisions_used.insert(place);
            }
        }
        self.conflicts[column].extend(self.plan.adjustments.conflict_over(record));
        if let Some(code) = detail.as_ref().and_then(|detail| detail.graded_code.as_ref()) {
            self.answers[column].add(&record.submitter, code, &self.plan.cases[column]);
        }
        let has_new_mistake = self.note_mistake(record, column);
        let keeps_detail =
            record.reply.is_none() || record.sample < DETAILED_SAMPLES || has_new_mistake;
        if keeps_detail
            && record.verdict != Verdict::Missing
            && let Some(detail) = detail
        {
            self.details.insert(self.record_count, detail);
        }
        self.record_count += 1;
        self.spool.push(record)
    }

    /// Remembers the record's mistake if there is room, and returns whether it is a new one.
    fn note_mistake(&mut self, record: &Record, column: usize) -> bool {
        let seen = &mut self.mistakes_seen[column];
        // A mistake with no name is a verdict. There are few of those, and each needs its example.
        if seen.len() >= DETAILED_MISTAKES && record.mistake_name().is_some() {
            return false;
        }
        match record.mistake() {
            Some(mistake) => seen.insert(mistake),
            None => false,
        }
    }

    /// Makes the records readable. It must be called after the last `add`.
    pub fn finish(&mut self) -> io::Result<()> {
        self.spool.flush()
    }

    /// Every record, in order, with its detail if that was kept.
    pub fn records(&self) -> impl Iterator<Item = io::Result<(Record, Option<&Detail>)>> {
        let records = self.spool.records().enumerate();
        records.map(|(place, record)| Ok((record?, self.details.get(&place))))
    }

    /// Writes every record as a line of JSON.
    pub fn copy_records(&self, to: &mut dyn Write) -> io::Result<()> {
        self.spool.copy_to(to)
    }

    /// What a person must look at.
    pub fn attention(&self) -> Vec<Attention<'_>> {
        let mut items = self.mistakes_nobody_makes();
        for (case, conflicts) in self.plan.cases.iter().zip(&self.conflicts) {
            for why in conflicts {
                items.push(Attention { submitter: "", about: &case.id, why: why.into() });
            }
        }
        items.extend(attention::list(&self.plan, &self.tally));
        // A shard does not know what the whole class wrote.
        if self.plan.shard.is_none() {
            for (column, answers) in self.answers.iter().enumerate() {
                items.extend(answers.list(column, &self.plan, &self.tally));
            }
        }
        items
    }

    /// Each mistake that the instructor decided on, and that no record has.
    pub fn mistakes_nobody_makes(&self) -> Vec<Attention<'_>> {
        let mut items: Vec<Attention> = Vec::new();
        for (place, decision) in self.plan.adjustments.decisions.iter().enumerate() {
            if let Some(why) = self.why_unused(place)
                && !items.iter().any(|item| item.why == why)
            {
                let about = decision.case.as_deref().unwrap_or("--adjust");
                items.push(Attention { submitter: "", about, why: why.into() });
            }
        }
        items
    }

    /// What to say if the decision at this place is about a mistake that no record has. A shard
    /// cannot tell.
    pub fn why_unused(&self, place: usize) -> Option<String> {
        let decision = &self.plan.adjustments.decisions[place];
        let mistake = decision.mistake()?;
        let is_used = self.decisions_used.contains(&place);
        if is_used || self.plan.shard.is_some() || !self.plan.grades_a_case_of(decision) {
            return None;
        }
        Some(format!(
            "nobody makes the mistake `{mistake}` now, so its row adjusts nothing. Fingerprints \
             change with the fixtures: to-adjust.csv has the current ones"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{json_lines, plan, record, run, sample, samples};
    use crate::verdict::Verdict::{Invalid, Pass, Wrong};

    /// The places of the records that keep their details.
    fn detailed_places(records: &[Record]) -> Vec<usize> {
        let mut run = RunResults::new(plan(&["a", "b"]), tempfile::tempfile().unwrap());
        for (place, record) in records.iter().enumerate() {
            run.add(record, Some(Detail { code: place.to_string(), ..Detail::default() })).unwrap();
        }
        run.finish().unwrap();
        let details = run.records().filter_map(|stored| stored.unwrap().1);
        details.map(|detail| detail.code.parse().unwrap()).collect()
    }

    fn mistaken(case: &str, number: usize) -> Record {
        Record { fingerprint: Some(number.to_string()), ..sample("m", case, number, Wrong) }
    }

    #[test]
    fn records_come_back_as_they_were_added() {
        // These fill the spool's buffer more than once.
        let records = samples("m", "a", 100, 400);
        let run = run(plan(&["a"]), &records);
        let read: Vec<Record> = run.records().map(|stored| stored.unwrap().0).collect();
        assert_eq!(read, records);
        let mut copy = Vec::new();
        run.copy_records(&mut copy).unwrap();
        assert_eq!(String::from_utf8(copy).unwrap(), json_lines(&records));
    }

    #[test]
    fn a_record_for_an_unknown_case_is_refused() {
        let refused = run(plan(&["a"]), &[]).add(&record("ada", "z", Pass), None).unwrap_err();
        assert_eq!(refused.to_string(), "a record is for the unknown case z");
    }

    #[test]
    fn people_keep_every_detail_and_models_the_first_few_and_each_new_mistake() {
        let mut records = samples("m", "a", 5, 7);
        records.push(Record { sample: 9, ..record("ada", "a", Pass) });
        assert_eq!(detailed_places(&records), [0, 1, 2, 5, 7]);
    }

    #[test]
    fn each_case_keeps_the_details_of_thirty_mistakes() {
        let mut records: Vec<Record> = (0..35).map(|number| mistaken("a", number)).collect();
        records.push(mistaken("b", 7));
        records.push(sample("m", "a", 35, Invalid));
        let wanted: Vec<usize> = (0..30).chain([35, 36]).collect();
        assert_eq!(detailed_places(&records), wanted);
    }
}
