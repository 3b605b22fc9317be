//! All that `grade` was given: sample files, joined with the folders and archives that intake reads.
//!
//! A run has the answers from folders and archives first, and then the samples, each in the order of
//! the user's paths. Sample numbers, shards and the inputs' hash all follow that order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::samples::{self, Conversations, Sample, SampleFile};
use crate::digest;
use crate::error::Error;
use crate::intake::download::Download;
use crate::intake::{AnswerFinder, FoundAnswers, InputSummary, KeptAnswer, SelectedCases, Shard};
use crate::submission::{Person, Submission};

/// What there is to grade. Libraries and samples are read only as their turn comes.
pub struct RunInputs<'a> {
    wanted: SelectedCases<'a>,
    found: FoundAnswers,
    sample_files: Vec<SampleFile>,
    conversations: Conversations,
    /// The inputs that could not be read. The rest are graded all the same.
    pub problems: Vec<Error>,
    pub warnings: Vec<String>,
}

impl<'a> RunInputs<'a> {
    /// Finds and counts the submissions in the user's paths.
    ///
    /// `platforms` are the course platforms whose downloads are known. `output` is the folder for
    /// the results, which is never taken for a submitter's.
    pub fn survey(
        paths: &[PathBuf],
        wanted: SelectedCases<'a>,
        platforms: &[&dyn Download],
        output: &Path,
    ) -> RunInputs<'a> {
        let mut finder = AnswerFinder::new(wanted, platforms, output);
        let mut sample_files = Vec::new();
        let mut problems = Vec::new();
        let mut warnings = Vec::new();
        for path in each_once(paths) {
            if !samples::holds_samples(path, wanted) {
                finder.add_path(path, &mut problems);
                continue;
            }
            match SampleFile::survey(path, wanted, &mut problems, &mut warnings) {
                Ok(file) => sample_files.push(file),
                Err(problem) => problems.push(problem),
            }
        }
        let conversations = Conversations::find(&sample_files, wanted, &mut warnings);
        RunInputs {
            wanted,
            found: finder.finish(),
            sample_files,
            conversations,
            problems,
            warnings,
        }
    }

    /// The number of submissions in the whole run. A conversation is one.
    pub fn total(&self) -> usize {
        let samples: usize = self.sample_files.iter().map(|file| file.samples).sum();
        self.found.answers.len() + samples - self.conversations.superseded_replies()
    }

    /// The ids of the cases for which anything was handed in.
    pub fn answered_cases(&self) -> BTreeSet<&str> {
        let mut ids: BTreeSet<&str> =
            self.found.answers.iter().filter_map(KeptAnswer::answered_case).collect();
        for file in &self.sample_files {
            ids.extend(file.cases.iter().map(String::as_str));
        }
        ids
    }

    /// Each submitter, once.
    pub fn people(&self) -> Vec<Person<'_>> {
        let mut by_id = BTreeMap::new();
        for submission in self.found.answers.iter().map(KeptAnswer::owner) {
            let person = Person { id: &submission.submitter, name: submission.name.as_deref() };
            by_id.entry(person.id).or_insert(person);
        }
        for id in self.sample_files.iter().flat_map(SampleFile::models) {
            by_id.entry(id).or_insert(Person { id, name: None });
        }
        by_id.into_values().collect()
    }

    /// The submitter of each answer that a download marks as late.
    pub fn late_submitters(&self) -> impl Iterator<Item = &str> {
        let submissions = self.found.answers.iter().map(KeptAnswer::owner);
        submissions.filter(|it| it.late).map(|it| it.submitter.as_str())
    }

    /// What the run's plan records of these inputs.
    pub fn summary(&self) -> InputSummary<'_> {
        InputSummary {
            sha256: self.sha256(),
            total: self.total(),
            notes: self.found.notes.clone(),
            problems: &self.problems,
        }
    }

    /// The run's `inputs_sha256`.
    ///
    /// Stored shards hold it, so the text that is hashed is part of format 1 and must not change.
    fn sha256(&self) -> String {
        let answers = self.found.answers.iter().map(|kept| hashed_text(&kept.whole().submission));
        let files = self.sample_files.iter().map(|file| file.sha256.clone());
        digest::sha256_of_parts(answers.chain(files))
    }

    /// A shard's submissions, each with the sample number that it has in the whole run.
    ///
    /// A conversation's superseded replies come just before its last reply, in the same shard.
    pub fn submissions(&self, shard: Shard) -> impl Iterator<Item = Submission> + Send {
        let answers = self.found.answers.iter().map(UnreadSubmission::Answer);
        let replies = self.sample_files.iter().flat_map(|file| file.read(self.wanted));
        let samples = self.conversations.gather(replies);
        let whole_run = answers.chain(samples.map(UnreadSubmission::Sample)).take(self.total());

        // Every shard numbers the whole run, and reads only its own part.
        let mut counter = SampleCounter::default();
        let numbered = whole_run.map(move |unread| (counter.next_number(&unread), unread));
        let submissions = shard.select(numbered).flat_map(|(sample, unread)| unread.read(sample));
        // This bound drops nothing. It tells the engine how many to expect, as it sizes its batches.
        submissions.take(shard.places(self.total()).len() + self.conversations.superseded_replies())
    }
}

/// What the inputs' hash takes of one answer.
fn hashed_text(submission: &Submission) -> String {
    let submitter = digest::quoted(&submission.submitter);
    let case = digest::quoted(&submission.case);
    let code = match submission.code() {
        Some(code) => format!("Some({})", digest::quoted(&code.sha256)),
        None => "None".to_owned(),
    };
    format!("({submitter}, {case}, {code})")
}

/// The paths in their order. One that is given twice takes its last place, since the last counts.
fn each_once(paths: &[PathBuf]) -> Vec<&PathBuf> {
    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    for path in paths.iter().rev() {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
        if seen.insert(canonical) {
            kept.push(path);
        }
    }
    kept.reverse();
    kept
}

/// A submission that has not been read yet, and may be another shard's.
enum UnreadSubmission<'a> {
    Answer(&'a KeptAnswer),
    /// A lone reply, or the replies of a conversation.
    Sample(Vec<Sample<'a>>),
}

impl UnreadSubmission<'_> {
    /// What there is to grade, under the number `sample`.
    fn read(self, sample: usize) -> impl Iterator<Item = Submission> + use<> {
        let submissions = match self {
            UnreadSubmission::Answer(answer) => vec![answer.whole().read()],
            UnreadSubmission::Sample(replies) => {
                replies.into_iter().map(Sample::into_submission).collect()
            }
        };
        submissions.into_iter().map(move |submission| Submission { sample, ..submission })
    }
}

/// Numbers each submitter's submissions for each case, from 0.
#[derive(Default)]
struct SampleCounter {
    /// A number for each case that has been met, which is its place in a submitter's counts.
    places: HashMap<String, usize>,
    /// How many there have been so far, for each case, by submitter.
    counts: HashMap<String, Vec<usize>>,
}

impl SampleCounter {
    fn next_number(&mut self, unread: &UnreadSubmission) -> usize {
        let Submission { submitter, case, .. } = match unread {
            UnreadSubmission::Answer(answer) => answer.whole().into_owned().submission,
            UnreadSubmission::Sample(replies) => replies[0].heading(),
        };
        let next_place = self.places.len();
        let place = *self.places.entry(case).or_insert(next_place);
        let counts = self.counts.entry(submitter).or_default();
        counts.resize(counts.len().max(place + 1), 0);
        counts[place] += 1;
        counts[place] - 1
    }
}
