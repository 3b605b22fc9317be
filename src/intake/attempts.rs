//! One answer for each person and case, where several paths hold their work: the last path's.

use std::collections::{HashMap, HashSet};

use super::assign;
use super::bundle::Bundle;
use super::chosen::ChosenAnswer;
use super::counted::{CountedAttempt, CountedByCase};
use super::note::FileNote;
use super::selected::SelectedCases;

/// What one of the user's paths holds.
pub struct PathContents {
    /// The path as the user gave it.
    pub path: String,
    pub bundles: Vec<Bundle>,
    /// The notes on the files that are nobody's.
    pub notes: Vec<FileNote>,
}

/// Everybody's attempts that count, by the submitter's id.
type CountedBySubmitter = HashMap<String, CountedByCase>;

/// The answers to grade, in the order of the paths. What became of each file is added to `notes`.
pub fn latest_answers(
    mut paths: Vec<PathContents>,
    wanted: SelectedCases,
    notes: &mut Vec<FileNote>,
) -> Vec<ChosenAnswer> {
    let mut counted = CountedBySubmitter::new();
    let mut answers_by_path = Vec::new();
    // The last path goes first, so that each path knows what has replaced its answers.
    for contents in paths.iter_mut().rev() {
        answers_by_path.push(answers_not_replaced(contents, wanted, &mut counted));
    }
    for contents in paths {
        notes.extend(contents.notes);
    }
    let answers = answers_by_path.into_iter().rev().flatten().collect();
    merge_missing(answers, &counted)
}

/// One path's answers to the cases that have none in `counted`, to which they are then added.
fn answers_not_replaced(
    contents: &mut PathContents,
    wanted: SelectedCases,
    counted: &mut CountedBySubmitter,
) -> Vec<ChosenAnswer> {
    let PathContents { path, bundles, notes } = contents;
    let mut answers = Vec::new();
    for bundle in bundles {
        let counted_by_case = counted.entry(bundle.submitter.clone()).or_default();
        for answer in assign::answers(bundle, path, wanted, counted_by_case, notes) {
            if !answer.is_missing() {
                let attempt = CountedAttempt::new(path, &answer.submission);
                counted_by_case.insert(answer.submission.case.clone(), attempt);
            }
            answers.push(answer);
        }
    }
    answers
}

/// Keeps a missing answer only if none of the paths has that answer, and then keeps it once.
fn merge_missing(answers: Vec<ChosenAnswer>, counted: &CountedBySubmitter) -> Vec<ChosenAnswer> {
    let mut kept = Vec::new();
    let mut already_missing = HashSet::new();
    for mut answer in answers {
        if answer.is_missing() {
            let submission = &mut answer.submission;
            let attempts = &counted[&submission.submitter];
            if attempts.contains_key(&submission.case) {
                continue;
            }
            if !already_missing.insert((submission.submitter.clone(), submission.case.clone())) {
                continue;
            }
            // Files that do not count make nobody late.
            if !attempts.is_empty() && !attempts.values().any(|attempt| attempt.late) {
                submission.late = false;
            }
        }
        kept.push(answer);
    }
    kept
}
