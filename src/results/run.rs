//! A whole run. Every report is made from this alone, so merged shards give the same reports.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use super::{Graded, Plan, Record};
use crate::intake::Handling;
use crate::judge::Selection;
use crate::report::check;
use crate::suite::Case;
use crate::text;
use crate::verdict::Verdict;

/// Of a model's samples for a case, this many keep their detail. So does the first with each mistake.
const DETAILED_SAMPLES: usize = 3;
const DETAILED_MISTAKES: usize = 30;
const FAILURES_SHOWN: usize = 3;
const CODE_SHOWN: usize = 20_000;

/// What reports show of a submission beyond its record. It holds nothing of a hidden fixture.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Detail {
    /// Empty for a library.
    pub code: String,
    /// The first visible fixtures that failed, each as a few lines of text.
    pub failures: Vec<String>,
}

impl Detail {
    pub fn of(graded: &Graded, case: &Case, selection: Selection) -> Detail {
        let failed = selection
            .visible(case)
            .zip(&graded.evaluation.visible)
            .filter(|(_, outcome)| !outcome.passed());
        let failures = failed.take(FAILURES_SHOWN).map(|(fixture, outcome)| {
            let args = check::named(&case.contract.signature.args, &fixture.args);
            let details =
                graded.submission.with_own_file_name(&check::details(case, fixture, outcome));
            format!(
                "variant {}, fixture {}: {args}\n{}",
                fixture.variant,
                fixture.index,
                text::indent(&details, 2)
            )
        });
        let code = graded.submission.code().map_or("", |code| code.source());
        Detail { code: text::shorten(code, CODE_SHOWN).into_owned(), failures: failures.collect() }
    }
}

pub struct RunResults {
    pub plan: Plan,
    pub tally: Tally,
    /// By a record's place in this run. Every person's record has one; few of a model's do.
    pub details: BTreeMap<usize, Detail>,
    mistakes: HashMap<String, HashSet<String>>,
    /// The records are kept on disk, so that memory does not grow with them.
    spool: BufWriter<File>,
    count: usize,
}

impl RunResults {
    pub fn new(plan: Plan, spool: File) -> RunResults {
        let (tally, spool) =
            (Tally::new(plan.cases.len()), BufWriter::with_capacity(1 << 16, spool));
        RunResults {
            plan,
            tally,
            details: BTreeMap::new(),
            mistakes: HashMap::new(),
            spool,
            count: 0,
        }
    }

    pub fn add(&mut self, record: &Record, detail: Option<Detail>) -> io::Result<()> {
        let column = self.plan.column_of(&record.case);
        let column = column.ok_or_else(|| {
            io::Error::other(format!("a record is for the unknown case {}", record.case))
        })?;
        self.tally.add(record, column);
        let seen = self.mistakes.entry(record.case.clone()).or_default();
        let is_new = seen.len() < DETAILED_MISTAKES
            && record.mistake().is_some_and(|mistake| seen.insert(mistake));
        if record.reply.is_none() || record.sample < DETAILED_SAMPLES || is_new {
            self.details.extend(detail.map(|detail| (self.count, detail)));
        }
        self.count += 1;
        serde_json::to_writer(&mut self.spool, record)?;
        self.spool.write_all(b"\n")
    }

    /// To be called after the last `add`.
    pub fn finish(&mut self) -> io::Result<()> {
        self.spool.flush()
    }

    /// Every record, in order, with its detail if that was kept.
    pub fn records(&self) -> impl Iterator<Item = io::Result<(Record, Option<&Detail>)>> {
        let lines = BufReader::with_capacity(1 << 16, self.reader()).lines().enumerate();
        lines.map(|(place, line)| Ok((serde_json::from_str(&line?)?, self.details.get(&place))))
    }

    pub fn copy_records(&self, to: &mut dyn Write) -> io::Result<()> {
        io::copy(&mut self.reader(), to).map(drop)
    }

    fn reader(&self) -> impl Read {
        struct FromStart<'a>(&'a File, u64);
        impl Read for FromStart<'_> {
            fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
                self.0.read_at(to, self.1).inspect(|length| self.1 += *length as u64)
            }
        }
        FromStart(self.spool.get_ref(), 0)
    }

    /// What a person must look at: the grader's errors, and files that could not be placed.
    pub fn attention(&self) -> Vec<Attention<'_>> {
        let files = self.plan.files.iter().filter(|note| note.handling == Handling::NeedsAPerson);
        let files = files.map(|note| Attention {
            submitter: &note.submitter,
            about: &note.path,
            why: &note.why,
        });
        let errors = self.tally.rows.iter().flat_map(|row| {
            let failed = row
                .cells
                .iter()
                .zip(&self.plan.cases)
                .filter(|(cell, _)| cell.count(Verdict::Error) > 0);
            failed.map(|(_, case)| Attention {
                submitter: &row.submitter,
                about: &case.id,
                why: "the grader failed; grade again",
            })
        });
        let inputs = self.plan.unreadable.iter().map(|why| Attention {
            submitter: "",
            about: "unreadable input",
            why,
        });
        errors.chain(inputs).chain(files).collect()
    }
}

#[derive(Serialize)]
pub struct Attention<'a> {
    pub submitter: &'a str,
    /// A file or a case.
    pub about: &'a str,
    pub why: &'a str,
}
