//! A whole sample file. It is read twice from one snapshot: to count and hash it, and to grade it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::snapshot::Snapshot;
use super::{Rejection, Sample, parse};
use crate::code::Language;
use crate::error::{Doing, Error};
use crate::intake::{SelectedCases, naming};
use crate::lines::lines;
use crate::submission::ReplyInfo;
use crate::{digest, text};

/// A file in the wrong format has a fault on every line; this many show the pattern.
const FAULTS_SHOWN: usize = 20;
/// How many of a file's failed requests are named.
const FAILURES_SHOWN: usize = 5;

/// A sample file that has been read through once, keeping none of its replies in memory.
pub struct SampleFile {
    path: PathBuf,
    snapshot: Snapshot,
    counts: BTreeMap<Origin, usize>,
    pub samples: usize,
    pub cases: BTreeSet<String>,
    pub sha256: String,
}

/// The model that a sample is from, and what that model was asked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    model: String,
    case: String,
    asked_language: Option<Language>,
}

impl Origin {
    fn of(sample: &Sample) -> Origin {
        Origin {
            model: sample.model.clone(),
            case: sample.case.id.clone(),
            asked_language: sample.reply.asked_language,
        }
    }
}

impl SampleFile {
    pub fn survey(
        path: &Path,
        wanted: SelectedCases,
        problems: &mut Vec<Error>,
        warnings: &mut Vec<String>,
    ) -> Result<SampleFile, Error> {
        let mut file = SampleFile {
            path: path.to_owned(),
            snapshot: Snapshot::take(path)?,
            counts: BTreeMap::new(),
            samples: 0,
            cases: BTreeSet::new(),
            sha256: String::new(),
        };
        let (shown, model) = (path.display(), file.default_model());
        let (mut faults, mut failures) = (0, 0);
        let mut first_failures = String::new();
        for (number, line) in lines(file.open().doing(&format!("read back the copy of {shown}"))?) {
            file.sha256 =
                digest::sha256_of_parts([&file.sha256, line.as_deref().unwrap_or_default()]);
            let replies = match parse(number, line, &model, wanted) {
                Ok(replies) => replies,
                Err(Rejection::OtherCase) => continue,
                Err(Rejection::Unreadable(why)) => {
                    faults += 1;
                    if faults <= FAULTS_SHOWN {
                        problems.push(Error::Input(format!("{shown}:{number}: {why}")));
                    }
                    continue;
                }
            };
            for reply in replies {
                match reply {
                    Ok(sample) => *file.counts.entry(Origin::of(&sample)).or_default() += 1,
                    Err(failure) => {
                        failures += 1;
                        if failures <= FAILURES_SHOWN {
                            first_failures += &format!("\n  line {number} has {}", failure.brief());
                        }
                    }
                }
            }
        }
        file.samples = file.counts.values().sum();
        file.cases = file.counts.keys().map(|origin| origin.case.clone()).collect();

        if faults > FAULTS_SHOWN {
            let more = faults - FAULTS_SHOWN;
            problems
                .push(Error::Input(format!("{shown}: and {more} more lines that cannot be read")));
        }
        if failures > FAILURES_SHOWN {
            first_failures += &format!("\n  and {} more", failures - FAILURES_SHOWN);
        }
        if failures > 0 {
            warnings.push(format!(
                "{shown}: {} failed. A server's failure is no sample, and counts for nothing:{first_failures}",
                text::count(failures, "request")
            ));
        }
        if file.samples + faults == 0 {
            problems.push(Error::Input(format!("{shown}: holds no samples to grade")));
        }
        Ok(file)
    }

    /// Exactly the samples that the survey counted. Any that cannot be read back come last, and
    /// are graded as the grader's error.
    pub fn read<'a>(
        &self,
        wanted: SelectedCases<'a>,
    ) -> impl Iterator<Item = Sample<'a>> + Send + use<'a> {
        let model = self.default_model();
        let mut found = self
            .open()
            .into_iter()
            .flat_map(lines)
            .flat_map(move |(number, line)| parse(number, line, &model, wanted).unwrap_or_default())
            .flatten()
            .fuse();
        let mut unread = self.counts.clone();
        let why = format!(
            "cannot read back the copy of {} in {}. Check that disk, or set TMPDIR",
            self.path.display(),
            std::env::temp_dir().display()
        );
        std::iter::from_fn(move || {
            for sample in found.by_ref() {
                if take_one(&mut unread, &Origin::of(&sample)) {
                    return Some(sample);
                }
            }
            let origin = unread.keys().next()?.clone();
            take_one(&mut unread, &origin);
            let Origin { model, case, asked_language } = origin;
            Some(Sample {
                case: wanted.suite.find(&case).expect("the survey found the case"),
                model,
                text: Err(why.clone()),
                reply: ReplyInfo {
                    line: 0,
                    id: None,
                    asked_language,
                    extraction: None,
                    cut_off: false,
                },
            })
        })
    }

    /// The submitter of lines that name no model.
    fn default_model(&self) -> String {
        let name = text::file_name(&self.path);
        let name = name.strip_suffix(".gz").or(name.strip_suffix(".GZ")).unwrap_or(&name);
        naming::without_extension(name).to_owned()
    }

    fn open(&self) -> io::Result<impl BufRead + Send + use<>> {
        let mut file = BufReader::new(self.snapshot.clone());
        let plain: Box<dyn Read + Send> = match file.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(file)),
            _ => Box::new(file),
        };
        Ok(BufReader::with_capacity(
            1 << 16,
            DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain),
        ))
    }
}

/// Counts off one sample. False if none of that origin is left.
fn take_one(unread: &mut BTreeMap<Origin, usize>, origin: &Origin) -> bool {
    let Some(count) = unread.get_mut(origin) else { return false };
    *count -= 1;
    if *count == 0 {
        unread.remove(origin);
    }
    true
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::submission::Answer;
    use crate::suite::{FixturePolicy, Suite};

    #[test]
    fn a_sample_that_cannot_be_read_back_is_the_graders_error() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir_all(root.join("contracts/one")).unwrap();
        fs::write(root.join("grader.toml"), "").unwrap();
        let contract = "statement = 'One.'\nargs = []\nreturns = 'i64'";
        fs::write(root.join("contracts/one/contract.toml"), contract).unwrap();
        let suite = Suite::load(root, FixturePolicy::Optional).unwrap();
        let wanted = SelectedCases { suite: &suite, cases: &[&suite.cases[0]] };

        let line = "{\"task_id\": \"one\", \"solution\": \"def solve(): return 1\"}\n";
        let path = root.join("m.jsonl");
        fs::write(&path, line.repeat(3)).unwrap();
        let mut file = SampleFile::survey(&path, wanted, &mut vec![], &mut vec![]).unwrap();
        for intact in [2, 1, 0] {
            file.snapshot = file.snapshot.damaged((intact * line.len()) as u64);
            let read: Vec<_> = file.read(wanted).map(Sample::into_submission).collect();
            assert_eq!(read.len(), 3);
            assert!(read[..intact].iter().all(|sample| sample.code().is_some()));
            for lost in &read[intact..] {
                assert!(matches!(lost.answer, Answer::Unreadable(_)) && lost.submitter == "m");
            }
        }
    }
}
