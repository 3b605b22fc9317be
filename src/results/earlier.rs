//! The rule by which an earlier verdict stands in place of an `error`, for `grade` and `merge` alike.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::{self, RESULTS};
use super::{FORMAT, Plan, Record};
use crate::digest;
use crate::verdict::Verdict;

/// How a run turned outcomes into scores, which its records do not say.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scoring {
    suite_sha256: String,
    /// The rule for each case, in words. Unknown for a run that left no inventory.
    cases: BTreeMap<String, String>,
}

impl Scoring {
    pub fn new(plan: &Plan, partial_credit: bool) -> Scoring {
        let mut scoring = Scoring::of_suite(plan.suite_sha256.clone());
        for case in &plan.cases {
            let rule = if partial_credit {
                let starters = case.starters.values().map(|starter| &starter.sha256);
                format!("partial credit from {}", digest::sha256_of_parts(starters))
            } else {
                "all or nothing".to_owned()
            };
            scoring.cases.insert(case.id.clone(), rule);
        }
        scoring
    }

    /// For a run of which only the suite's hash is known.
    pub fn of_suite(suite_sha256: String) -> Scoring {
        Scoring { suite_sha256, cases: BTreeMap::new() }
    }

    /// The scoring of the run that this shard is a part of.
    pub fn of_shard(shard: &Path, plan: &Plan) -> Scoring {
        match folder::scoring_of(shard) {
            Some(scoring) if scoring.suite_sha256 == plan.suite_sha256 => scoring,
            _ => Scoring::of_suite(plan.suite_sha256.clone()),
        }
    }

    fn agrees_on(&self, case: &str, other: &Scoring) -> bool {
        self.suite_sha256 == other.suite_sha256
            || self.cases.get(case).is_some_and(|rule| other.cases.get(case) == Some(rule))
    }
}

/// The verdicts that an output folder already holds. They are looked at only once an `error` comes.
pub struct Earlier {
    folder: PathBuf,
    /// That of the new run.
    scoring: Scoring,
    /// Where each record that could stand starts in the file, by its [`key`].
    offsets: Option<HashMap<u64, u64>>,
    /// How many have stood in place of an `error`.
    pub kept: usize,
}

impl Earlier {
    pub fn new(folder: &Path, scoring: &Scoring) -> Earlier {
        Earlier { folder: folder.to_owned(), scoring: scoring.clone(), offsets: None, kept: 0 }
    }

    /// The record to publish. That is `record`, unless it is an `error` and there is an earlier verdict
    /// for the same code, case, selection of fixtures, limits and scoring.
    pub fn settle(&mut self, record: Record) -> Record {
        if record.verdict != Verdict::Error {
            return record;
        }
        let Some(old) = self.find(&record) else { return record };
        self.kept += 1;
        let Record { submitter, name, sample, file, late, reply, group, .. } = record;
        Record { submitter, name, sample, file, late, reply, group, ..old }
    }

    fn find(&mut self, error: &Record) -> Option<Record> {
        let offsets = self.offsets.get_or_insert_with(|| {
            // Results that cannot be read have no verdict to offer.
            index(&self.folder, &self.scoring).unwrap_or_default()
        });
        let offset = *offsets.get(&key(error)?)?;
        let mut file = BufReader::new(File::open(self.folder.join(RESULTS)).ok()?);
        file.seek(SeekFrom::Start(offset)).ok()?;
        serde_json::from_str(&file.lines().next()?.ok()?).ok()
    }
}

fn index(folder: &Path, scoring: &Scoring) -> io::Result<HashMap<u64, u64>> {
    let mut offsets = HashMap::new();
    let Some(old_scoring) = folder::scoring_of(folder) else { return Ok(offsets) };
    let mut offset = 0;
    for line in BufReader::new(File::open(folder.join(RESULTS))?).split(b'\n') {
        let line = line?;
        if let Ok(old) = serde_json::from_slice::<Record>(&line)
            && old.format == FORMAT
            && old.verdict != Verdict::Error
            && scoring.agrees_on(&old.case, &old_scoring)
            && let Some(key) = key(&old)
        {
            offsets.insert(key, offset);
        }
        offset += line.len() as u64 + 1;
    }
    Ok(offsets)
}

/// A hash of what a record's verdict was for. None if the record is of no code.
fn key(record: &Record) -> Option<u64> {
    let graded = serde_json::json!({
        "code": record.sha256.as_ref()?,
        "language": record.language,
        "case": record.case,
        "case_sha256": record.case_sha256,
        // Within one case, these tell the selection of fixtures.
        "visible": record.visible.total,
        "hidden": record.hidden.total,
        "limits": record.limits,
    });
    Some(digest::short(graded.to_string().as_bytes()))
}
