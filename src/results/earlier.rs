//! The rule by which an earlier verdict stands in place of an `error`, so that grading again on a
//! broken machine loses no grade.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::folder::{self, RESULTS};
use super::record::{FORMAT, Record};
use super::scoring::Scoring;
use crate::digest;
use crate::verdict::Verdict;

/// Where each record that could stand starts in `results.jsonl`, by its [`key`].
type Offsets = HashMap<u64, u64>;

/// The verdicts that an output folder already holds.
pub struct EarlierVerdicts {
    folder: PathBuf,
    /// The scoring of the new run.
    scoring: Scoring,
    /// None until the first `error` comes, so that a run without errors reads nothing.
    offsets: Option<Offsets>,
    /// How many earlier verdicts have stood in place of an `error`.
    pub kept: usize,
}

impl EarlierVerdicts {
    pub fn new(folder: &Path, scoring: &Scoring) -> EarlierVerdicts {
        let folder = folder.to_owned();
        EarlierVerdicts { folder, scoring: scoring.clone(), offsets: None, kept: 0 }
    }

    /// Returns the record to publish. That is `record`, unless it is an `error` and there is an earlier
    /// verdict for the same code, case, selection of fixtures, limits and scoring.
    pub fn settle(&mut self, record: Record) -> Record {
        if record.verdict != Verdict::Error {
            return record;
        }
        let Some(earlier) = self.find(&record) else {
            tracing::debug!(record.submitter, record.case, "no earlier verdict replaces the error");
            return record;
        };
        let verdict = earlier.verdict.name();
        tracing::debug!(record.submitter, record.case, verdict, "the earlier verdict is kept");
        self.kept += 1;
        // The same code may have come from someone else, so the new record says whose it is.
        let Record { submitter, name, sample, file, late, reply, group, .. } = record;
        Record { submitter, name, sample, file, late, reply, group, ..earlier }
    }

    fn find(&mut self, error: &Record) -> Option<Record> {
        // Results that cannot be read have no verdict to offer.
        let offsets = self
            .offsets
            .get_or_insert_with(|| index(&self.folder, &self.scoring).unwrap_or_default());
        let offset = *offsets.get(&key(error)?)?;
        read_record_at(&self.folder.join(RESULTS), offset).ok()
    }
}

/// Finds the records in `folder` that could stand in a run with this scoring.
fn index(folder: &Path, scoring: &Scoring) -> io::Result<Offsets> {
    let mut offsets = Offsets::new();
    let Some(old_scoring) = folder::scoring_of(folder) else {
        tracing::debug!(?folder, "there are no earlier results, or they were edited");
        return Ok(offsets);
    };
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

fn read_record_at(path: &Path, offset: u64) -> io::Result<Record> {
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(offset))?;
    let mut line = String::new();
    file.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// A hash of what a record's verdict was for. None if the record is of no code.
fn key(record: &Record) -> Option<u64> {
    let graded = serde_json::json!({
        "code": record.sha256.as_ref()?,
        "language": record.language,
        "case": record.case,
        "case_sha256": record.case_sha256,
        // Within one case, these two tell the selection of fixtures.
        "visible": record.visible.total,
        "hidden": record.hidden.total,
        "limits": record.limits,
    });
    Some(digest::short(graded.to_string().as_bytes()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::code::Language;
    use crate::judge::Count;
    use crate::limits::Limits;
    use crate::results::folder::Folder;
    use crate::results::testing::{json_lines, record, sample};
    use crate::verdict::Verdict::{Error, Pass, Wrong};

    fn scoring(suite: &str) -> Scoring {
        Scoring::of_suite(suite.to_owned())
    }

    fn folder_with(records: &[Record]) -> TempDir {
        let out = TempDir::new().unwrap();
        let mut folder = Folder::claim(out.path(), || {}).unwrap();
        let lines = json_lines(records);
        let published = folder.publish(&scoring("suite"), &[RESULTS], |draft| {
            draft.write(RESULTS, |file| file.write_all(lines.as_bytes()))
        });
        published.unwrap();
        out
    }

    /// The verdict that an error gets, where the folder holds these records.
    fn settled(old: &[Record], error: Record) -> Verdict {
        EarlierVerdicts::new(folder_with(old).path(), &scoring("suite")).settle(error).verdict
    }

    #[test]
    fn an_error_takes_the_earlier_verdict_and_keeps_its_own_submitter() {
        let old = [record("x", "a", Wrong), record("x", "b", Wrong), record("ada", "c", Pass)];
        let out = folder_with(&old);
        let mut earlier = EarlierVerdicts::new(out.path(), &scoring("suite"));
        let error = Record {
            name: Some("Bob".into()),
            file: Some("bob/c.py".into()),
            group: "new".into(),
            late: true,
            ..sample("bob", "c", 2, Error)
        };
        let wanted = Record { verdict: Pass, score: Some(1.0), ..error.clone() };
        assert_eq!(earlier.settle(error), wanted);
        assert_eq!(earlier.settle(record("ada", "c", Wrong)).verdict, Wrong);
        assert_eq!(earlier.kept, 1);
    }

    #[test]
    fn a_verdict_on_anything_else_does_not_stand() {
        let out = folder_with(&[record("ada", "a", Pass)]);
        let mut earlier = EarlierVerdicts::new(out.path(), &scoring("suite"));
        let same = record("ada", "a", Error);
        for other in [
            Record { sha256: Some("other".into()), ..same.clone() },
            Record { language: Some(Language::C), ..same.clone() },
            Record { case: "b".into(), ..same.clone() },
            Record { case_sha256: "other".into(), ..same.clone() },
            Record { visible: Count::default(), ..same.clone() },
            Record { hidden: Count::default(), ..same.clone() },
            Record { limits: Some(Limits::default()), ..same.clone() },
        ] {
            assert_eq!(earlier.settle(other.clone()), other);
        }
        let mut rescored = EarlierVerdicts::new(out.path(), &scoring("another suite"));
        assert_eq!(rescored.settle(same.clone()).verdict, Error);
        assert_eq!(earlier.settle(same).verdict, Pass);
    }

    #[test]
    fn errors_later_formats_and_records_of_no_code_offer_nothing() {
        let pass = record("ada", "a", Pass);
        let error = record("ada", "a", Error);
        assert_eq!(settled(&[pass.clone(), error.clone()], error.clone()), Pass);
        assert_eq!(settled(&[Record { format: 2, ..pass.clone() }], error.clone()), Error);
        assert_eq!(
            settled(&[Record { sha256: None, ..pass }], Record { sha256: None, ..error }),
            Error
        );
    }

    #[test]
    fn edited_results_offer_nothing() {
        let out = folder_with(&[record("ada", "a", Wrong)]);
        fs::write(out.path().join(RESULTS), json_lines(&[record("ada", "a", Pass)])).unwrap();
        let mut earlier = EarlierVerdicts::new(out.path(), &scoring("suite"));
        assert_eq!(earlier.settle(record("ada", "a", Error)).verdict, Error);
    }
}
