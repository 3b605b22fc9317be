//! One answer for each person and case, where several paths hold their work: the last path's.

use std::collections::{HashMap, HashSet, VecDeque};

use super::assign::Work;
use super::bundle::Bundle;
use super::chosen::Attempt;
use super::kept::{AnswerKeeper, KeptAnswer};
use super::note::{FileNote, Handling};
use super::selected::SelectedCases;
use crate::submission::Submission;

/// What one of the user's paths holds.
pub struct PathContents {
    /// The path as the user gave it.
    pub path: String,
    pub bundles: Vec<Bundle>,
    /// The notes on the files that are nobody's.
    pub notes: Vec<FileNote>,
}

/// One submitter's work in one of the user's paths.
struct Upload<'a> {
    path: &'a str,
    bundle: &'a Bundle,
    work: Work,
    /// The cases whose attempts here are the ones that count, by their places in `work`.
    counted: HashSet<usize>,
    /// Whether the submitter has an answer for each case, here or in another path.
    has_every_answer: bool,
    /// Whether an answer here counts, or the submitter has none in any path.
    decides_lateness: bool,
}

/// The answers to grade, in the order of the paths. What became of each file is added to `notes`.
pub fn latest_answers(
    mut paths: Vec<PathContents>,
    wanted: SelectedCases,
    notes: &mut Vec<FileNote>,
) -> Vec<KeptAnswer> {
    share_names(&mut paths);
    let mut by_submitter: HashMap<&str, Vec<(&str, &Bundle)>> = HashMap::new();
    for PathContents { path, bundles, .. } in &paths {
        for bundle in bundles {
            by_submitter.entry(&bundle.submitter).or_default().push((path, bundle));
        }
    }
    // A submitter's uploads are all worked out when the first is met, and each waits here for its turn.
    let mut waiting: HashMap<&str, VecDeque<Upload>> = HashMap::new();
    let mut keeper = AnswerKeeper::default();
    let mut answers = Vec::new();
    for contents in &paths {
        notes.extend(contents.notes.iter().cloned());
        for Bundle { submitter, .. } in &contents.bundles {
            let uploads = waiting.entry(submitter).or_insert_with(|| {
                settled_uploads(&by_submitter[submitter.as_str()], wanted).into()
            });
            let upload = uploads.pop_front().expect("each bundle has an upload");
            for note in upload.work.notes(upload.bundle, upload.has_every_answer) {
                notes.push(FileNote { decides_lateness: upload.decides_lateness, ..note });
            }
            for (case, attempt) in upload.work.attempts.into_iter().enumerate() {
                if upload.counted.contains(&case) {
                    answers.push(keeper.keep(attempt.answer));
                }
            }
        }
    }
    answers
}

/// Gives each bundle that has no name the one that its submitter has in another path.
fn share_names(paths: &mut [PathContents]) {
    let mut names = HashMap::new();
    for bundle in paths.iter().flat_map(|contents| &contents.bundles) {
        if let Some(name) = &bundle.name {
            names.insert(bundle.submitter.clone(), name.clone());
        }
    }
    for bundle in paths.iter_mut().flat_map(|contents| &mut contents.bundles) {
        if bundle.name.is_none() {
            bundle.name = names.get(&bundle.submitter).cloned();
        }
    }
}

/// An upload for each of one submitter's bundles, which come with the paths that they are in.
fn settled_uploads<'a>(
    bundles: &[(&'a str, &'a Bundle)],
    wanted: SelectedCases,
) -> Vec<Upload<'a>> {
    let mut uploads = Vec::new();
    for &(path, bundle) in bundles {
        let work = Work::of(bundle, wanted);
        uploads.push(Upload {
            path,
            bundle,
            work,
            counted: HashSet::new(),
            has_every_answer: false,
            decides_lateness: false,
        });
    }
    settle(&mut uploads, wanted.cases.len());
    uploads
}

/// Marks the attempt that counts at each case, among one submitter's uploads, and sets the rest aside.
fn settle(uploads: &mut [Upload], cases: usize) {
    let mut has_every_answer = true;
    let mut lateness = Vec::new();
    for case in 0..cases {
        let winner = upload_that_counts(uploads, case);
        uploads[winner].counted.insert(case);
        let answer = &uploads[winner].work.attempts[case].answer;
        has_every_answer &= answer.is_own_work();
        if !answer.is_missing() {
            lateness.push(answer.submission.late);
            uploads[winner].decides_lateness = true;
        }
        let counted = answer.submission.clone();
        let counted_path = uploads[winner].path;
        for (place, upload) in uploads.iter_mut().enumerate() {
            if place != winner {
                set_aside(&mut upload.work.attempts[case], upload.path, &counted, counted_path);
            }
        }
    }
    // Files that do not count make nobody late.
    let is_on_time = !lateness.is_empty() && !lateness.contains(&true);
    for upload in uploads {
        upload.has_every_answer = has_every_answer;
        upload.decides_lateness |= lateness.is_empty();
        for attempt in &mut upload.work.attempts {
            if is_on_time && attempt.answer.is_missing() {
                attempt.answer.submission.late = false;
            }
        }
    }
}

/// The last upload that has work on the case, or else the last with a stand-in, or else the first.
fn upload_that_counts(uploads: &[Upload], case: usize) -> usize {
    let answers: Vec<_> = uploads.iter().map(|upload| &upload.work.attempts[case].answer).collect();
    let with_work = answers.iter().rposition(|answer| !answer.is_missing() && !answer.is_stand_in);
    with_work.or(answers.iter().rposition(|answer| answer.is_stand_in)).unwrap_or(0)
}

/// Sets aside the files of an attempt in `path`, since the one in `counted_path` counts.
///
/// A person is told of an earlier attempt once, unless it makes no difference which counts.
fn set_aside(attempt: &mut Attempt, path: &str, counted: &Submission, counted_path: &str) {
    let Attempt { answer, decisions } = attempt;
    let case = &counted.case;
    let why = if answer.is_stand_in {
        format!("it has no work on {case}, so the attempt in {counted_path} counts")
    } else {
        format!("an earlier attempt at {case}, in {path}; the one in {counted_path} counts")
    };
    let mut must_tell = !answer.is_stand_in && !are_the_same(&answer.submission, counted);
    for decision in decisions {
        if decision.handling == Handling::Ignored {
            continue;
        }
        decision.handling = if must_tell { Handling::NeedsAPerson } else { Handling::Ignored };
        decision.why = why.clone();
        must_tell = false;
    }
}

fn are_the_same(one: &Submission, other: &Submission) -> bool {
    let (Some(code), Some(other_code)) = (one.code(), other.code()) else { return false };
    code.sha256 == other_code.sha256 && one.late == other.late
}
