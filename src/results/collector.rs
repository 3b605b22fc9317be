//! The one place where records are added to a run, for `grade` and `merge` alike.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::detail::Detail;
use super::earlier::EarlierVerdicts;
use super::folder::Folder;
use super::plan::Plan;
use super::record::Record;
use super::run::RunResults;
use super::scoring::Scoring;
use super::turns;
use crate::error::Error;
use crate::submission::TurnResult;
use crate::verdict::Verdict;

/// Gathers the records of a run. It counts the grader's errors, lets no error replace a verdict that
/// the output folder already holds, and adjusts the points.
pub struct Collector {
    results: RunResults,
    scoring: Scoring,
    earlier: EarlierVerdicts,
    errors: BTreeMap<String, usize>,
    /// The results of a conversation whose last reply has yet to come.
    earlier_turns: Vec<TurnResult>,
    /// The output folder, which a failure to write is reported against.
    out: PathBuf,
}

/// A run that has all of its records, and is ready to be published.
pub struct FinishedRun {
    pub results: RunResults,
    pub scoring: Scoring,
    /// How many submissions the grader failed on, by the message of the failure.
    pub errors: BTreeMap<String, usize>,
    /// How many of those submissions keep an earlier verdict in place of `error`.
    pub kept_verdicts: usize,
}

impl Collector {
    /// Starts a run that will be published in `folder`.
    pub fn new(plan: Plan, scoring: Scoring, folder: &Folder) -> Result<Collector, Error> {
        Ok(Collector {
            results: RunResults::new(plan, folder.spool()?),
            earlier: EarlierVerdicts::new(folder.path(), &scoring),
            scoring,
            errors: BTreeMap::new(),
            earlier_turns: Vec::new(),
            out: folder.path().to_owned(),
        })
    }

    /// Adds the run's next record. That of a superseded reply becomes a part of its conversation's.
    pub fn add(&mut self, mut record: Record, detail: Option<Detail>) -> Result<(), Error> {
        if let Some(reply) = &record.reply
            && reply.is_superseded
        {
            self.earlier_turns.push(turns::result_of(&record, reply));
            return Ok(());
        }
        if let Some(reply) = &mut record.reply {
            reply.earlier_turns.append(&mut self.earlier_turns);
            for failed in reply.earlier_turns.iter().filter(|it| it.verdict == Verdict::Error) {
                *self.errors.entry(failed.message.clone()).or_default() += 1;
            }
        }
        if record.verdict == Verdict::Error {
            *self.errors.entry(record.message.clone()).or_default() += 1;
        }
        let mut record = self.earlier.settle(record);
        self.results.plan.adjustments.apply(&mut record);
        self.results.add(&record, detail).map_err(|cause| Error::unwritable(&self.out, cause))
    }

    pub fn finish(mut self) -> Result<FinishedRun, Error> {
        self.results.finish().map_err(|cause| Error::unwritable(&self.out, cause))?;
        Ok(FinishedRun {
            results: self.results,
            scoring: self.scoring,
            errors: self.errors,
            kept_verdicts: self.earlier.kept,
        })
    }
}

impl FinishedRun {
    /// How many submissions the grader failed on in all.
    pub fn error_count(&self) -> usize {
        self.errors.values().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::folder::RESULTS;
    use crate::results::testing::{plan, record};

    fn collect(folder: &Folder, records: &[Record]) -> FinishedRun {
        let plan = plan(&["a", "b"]);
        let scoring = Scoring::new(&plan, false);
        let mut collector = Collector::new(plan, scoring, folder).unwrap();
        for record in records {
            collector.add(record.clone(), None).unwrap();
        }
        collector.finish().unwrap()
    }

    fn error(submitter: &str, case: &str, message: &str) -> Record {
        Record { message: message.to_owned(), ..record(submitter, case, Verdict::Error) }
    }

    #[test]
    fn an_error_is_counted_even_where_an_earlier_verdict_stands_for_it() {
        let out = tempfile::tempdir().unwrap();
        let mut folder = Folder::claim(out.path(), || {}).unwrap();
        let first = collect(&folder, &[record("ada", "a", Verdict::Pass)]);
        assert_eq!([first.error_count(), first.kept_verdicts], [0, 0]);
        let published = folder.publish(&first.scoring, &[RESULTS], |draft| {
            draft.write(RESULTS, |file| first.results.copy_records(file))
        });
        published.unwrap();

        let errors =
            [error("ada", "a", "no cc"), error("ada", "b", "no cc"), error("cy", "b", "full")];
        let second = collect(&folder, &errors);
        assert_eq!(second.errors, BTreeMap::from([("no cc".into(), 2), ("full".into(), 1)]));
        assert_eq!([second.error_count(), second.kept_verdicts], [3, 1]);
        let verdicts = Vec::from_iter(second.results.tally.verdicts().iter());
        assert_eq!(verdicts, [(Verdict::Pass, 1), (Verdict::Error, 2)]);
    }
}
