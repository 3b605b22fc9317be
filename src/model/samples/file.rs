//! A whole sample file. It is read twice from one snapshot: to count and hash it, and to grade it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::convert;
use super::parse::{Rejection, parse};
use super::sample::Sample;
use super::skipped::SkippedLines;
use super::snapshot::Snapshot;
use crate::code::Language;
use crate::error::{Doing, Error};
use crate::files::GZIP_MAGIC;
use crate::intake::{SelectedCases, naming};
use crate::lines::{NumberedLine, NumberedLines};
use crate::submission::ReplyInfo;
use crate::{digest, text};

const EXTENSIONS: [&str; 3] = [".jsonl", ".ndjson", ".json"];

/// Whether a path is a folder of samples, or is named as a sample file is, compressed or not.
pub fn holds_samples(path: &Path, wanted: SelectedCases) -> bool {
    if path.is_dir() {
        return convert::is_sample_folder(path, wanted);
    }
    let name = text::of_name(path).to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    EXTENSIONS.iter().any(|extension| name.ends_with(extension))
}

/// A sample file that has been read through once, keeping none of its replies in memory.
pub struct SampleFile {
    pub(super) path: PathBuf,
    /// The submitter of lines that name no model.
    default_model: String,
    snapshot: Snapshot,
    /// How many samples there are of each origin.
    counts: BTreeMap<SampleOrigin, usize>,
    /// How many samples there are in all. Here, each reply of a conversation counts as one.
    pub samples: usize,
    /// Whether any line has a `turn` after the first.
    pub(super) has_later_turns: bool,
    /// The ids of the cases that have a sample.
    pub cases: BTreeSet<String>,
    /// The hash of the file's lines, once they are decompressed and decoded.
    pub sha256: String,
}

/// The model that a sample is from, and what that model was asked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SampleOrigin {
    model: String,
    case: String,
    asked_language: Option<Language>,
}

impl SampleOrigin {
    fn of(sample: &Sample) -> SampleOrigin {
        SampleOrigin {
            model: sample.model.clone(),
            case: sample.case.id.clone(),
            asked_language: sample.reply.asked_language,
        }
    }

    /// A stand-in for a sample of this origin that could not be read back, for the reason `why`.
    fn into_lost_sample<'a>(self, wanted: SelectedCases<'a>, why: &str) -> Sample<'a> {
        Sample {
            case: wanted.suite.find(&self.case).expect("the survey found the case"),
            model: self.model,
            text: Err(why.to_owned()),
            prompt: None,
            reply: ReplyInfo { asked_language: self.asked_language, ..ReplyInfo::default() },
        }
    }
}

impl SampleFile {
    /// Takes a snapshot of the file, and counts and hashes its samples.
    ///
    /// Lines that cannot be read are added to `problems`, and failed requests to `warnings`.
    pub fn survey(
        path: &Path,
        wanted: SelectedCases,
        problems: &mut Vec<Error>,
        warnings: &mut Vec<String>,
    ) -> Result<SampleFile, Error> {
        let snapshot = match convert::to_lines(path, wanted)? {
            Some(converted) => {
                problems.extend(converted.problems);
                warnings.extend(converted.warnings);
                Snapshot::of(converted.lines.as_bytes())
                    .doing(&format!("copy {} (free some space, or set TMPDIR)", path.display()))?
            }
            None => Snapshot::take(path)?,
        };
        let reader =
            open_text(&snapshot).doing(&format!("read back the copy of {}", path.display()))?;
        let default_model = default_model(path);
        let mut sha256 = String::new();
        let mut counts = BTreeMap::new();
        let mut has_later_turns = false;
        let mut skipped = SkippedLines::new(path);
        for NumberedLine { number, text: line } in NumberedLines::new(reader) {
            sha256 = digest::sha256_of_parts([&sha256, line.as_deref().unwrap_or_default()]);
            let replies = match parse(number, line, &default_model, wanted) {
                Ok(replies) => replies,
                Err(Rejection::OtherCase) => continue,
                Err(Rejection::Unreadable(why)) => {
                    skipped.add_unreadable(number, &why);
                    continue;
                }
            };
            for reply in replies {
                match reply {
                    Ok(sample) => {
                        has_later_turns |= sample.reply.turn.is_some_and(|turn| turn > 1);
                        *counts.entry(SampleOrigin::of(&sample)).or_default() += 1;
                    }
                    Err(failure) => skipped.add_failed_request(number, &failure),
                }
            }
        }
        let samples = counts.values().sum();
        let cases = counts.keys().map(|origin| origin.case.clone()).collect();
        tracing::debug!(?path, samples, "read a sample file");

        if samples == 0 && !skipped.has_unreadable() {
            problems.push(Error::Input(format!("{}: holds no samples to grade", path.display())));
        }
        skipped.report(problems, warnings);
        Ok(SampleFile {
            path: path.to_owned(),
            default_model,
            snapshot,
            counts,
            samples,
            has_later_turns,
            cases,
            sha256,
        })
    }

    /// The names of the models that have samples. A name may come more than once.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.counts.keys().map(|origin| origin.model.as_str())
    }

    /// Exactly the samples that the survey counted. Any that cannot be read back come last, and
    /// are graded as the grader's error.
    pub fn read<'a>(
        &self,
        wanted: SelectedCases<'a>,
    ) -> impl Iterator<Item = Sample<'a>> + Send + use<'a> {
        let mut readable = self.readable_samples(wanted).fuse();
        let mut unread = self.counts.clone();
        let why_lost = format!(
            "cannot read back the copy of {} in {}. Check that disk, or set TMPDIR",
            self.path.display(),
            std::env::temp_dir().display()
        );
        std::iter::from_fn(move || {
            for sample in readable.by_ref() {
                let origin = SampleOrigin::of(&sample);
                if unread.contains_key(&origin) {
                    count_off(&mut unread, &origin);
                    return Some(sample);
                }
            }
            let origin = unread.keys().next()?.clone();
            count_off(&mut unread, &origin);
            Some(origin.into_lost_sample(wanted, &why_lost))
        })
    }

    /// The samples that the snapshot still gives. The survey has already reported all other lines.
    fn readable_samples<'a>(
        &self,
        wanted: SelectedCases<'a>,
    ) -> impl Iterator<Item = Sample<'a>> + Send + use<'a> {
        let default_model = self.default_model.clone();
        let numbered_lines = open_text(&self.snapshot).into_iter().flat_map(NumberedLines::new);
        let replies = numbered_lines.flat_map(move |NumberedLine { number, text }| {
            parse(number, text, &default_model, wanted).unwrap_or_default()
        });
        replies.filter_map(Result::ok)
    }
}

/// The submitter of lines that name no model: the folder's name, or the file's without its extensions.
fn default_model(path: &Path) -> String {
    if path.is_dir() {
        return convert::folder_name(path);
    }
    let name = text::file_name(path);
    let name = name.strip_suffix(".gz").or(name.strip_suffix(".GZ")).unwrap_or(&name);
    naming::without_extension(name).to_owned()
}

/// A snapshot's text from its start, decompressed if it is gzip, and decoded if it has a BOM.
fn open_text(snapshot: &Snapshot) -> io::Result<impl BufRead + Send + use<>> {
    let mut stored = BufReader::new(snapshot.clone());
    let plain: Box<dyn Read + Send> = if stored.fill_buf()?.starts_with(&GZIP_MAGIC) {
        Box::new(MultiGzDecoder::new(stored))
    } else {
        Box::new(stored)
    };
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain);
    Ok(BufReader::with_capacity(1 << 16, decoded))
}

/// Takes one from an origin's count, and drops the origin once none of its samples is left.
fn count_off(unread: &mut BTreeMap<SampleOrigin, usize>, origin: &SampleOrigin) {
    let Some(count) = unread.get_mut(origin) else { return };
    *count -= 1;
    if *count == 0 {
        unread.remove(origin);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::model::samples::test_suite::suite_of;
    use crate::submission::Answer;

    #[test]
    fn the_default_model_is_the_files_name() {
        assert_eq!(default_model(Path::new("runs/qwen-2.5.jsonl.gz")), "qwen-2.5");
    }

    #[test]
    fn a_sample_that_cannot_be_read_back_is_the_graders_error() {
        let suite = suite_of(&["one"]);
        let wanted = SelectedCases { suite: &suite, cases: &[&suite.cases[0]] };

        let folder = tempfile::tempdir().unwrap();
        let line = "{\"task_id\": \"one\", \"solution\": \"def solve(): return 1\"}\n";
        let path = folder.path().join("m.jsonl");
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
