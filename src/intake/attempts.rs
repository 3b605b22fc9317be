//! One answer for each person and case, where several paths hold their work: the last path's.

use std::collections::{HashMap, HashSet};

use super::choose::{self, Slot};
use super::{Bundle, FileNote, SelectedCases};
use crate::submission::Submission;

/// What one of the user's paths holds.
pub struct Input {
    /// As the user gave it.
    pub path: String,
    pub bundles: Vec<Bundle>,
    /// On the files that are nobody's.
    pub notes: Vec<FileNote>,
}

/// The attempt at a case that counts.
pub struct Counted {
    pub path: String,
    sha256: Option<String>,
    late: bool,
}

impl Counted {
    /// Whether it makes no difference which of the two counts.
    pub fn is_same_as(&self, earlier: &Submission) -> bool {
        let is_same_code = earlier.code().is_some_and(|c| self.sha256.as_ref() == Some(&c.sha256));
        is_same_code && self.late == earlier.late
    }
}

/// One person's attempts that count, by the case's id.
pub type CountedByCase = HashMap<String, Counted>;

/// The answers to grade, in the order of the paths. What became of each file is added to `notes`.
pub fn settle(inputs: Vec<Input>, wanted: SelectedCases, notes: &mut Vec<FileNote>) -> Vec<Slot> {
    let mut counted: HashMap<String, CountedByCase> = HashMap::new();
    let (mut slots_by_path, mut notes_by_path) = (Vec::new(), Vec::new());
    // From the last path back, so that each knows what has replaced its answers.
    for mut input in inputs.into_iter().rev() {
        let mut slots = Vec::new();
        for bundle in &input.bundles {
            let later = counted.entry(bundle.submitter.clone()).or_default();
            for slot in choose::slots(bundle, &input.path, wanted, later, &mut input.notes) {
                if !slot.is_missing() {
                    let attempt = Counted {
                        path: input.path.clone(),
                        sha256: slot.submission.code().map(|code| code.sha256.clone()),
                        late: slot.submission.late,
                    };
                    later.insert(slot.submission.case.clone(), attempt);
                }
                slots.push(slot);
            }
        }
        slots_by_path.push(slots);
        notes_by_path.push(input.notes);
    }
    notes.extend(notes_by_path.into_iter().rev().flatten());

    let mut slots: Vec<Slot> = slots_by_path.into_iter().rev().flatten().collect();
    let mut missing = HashSet::new();
    slots.retain_mut(|slot| {
        if !slot.is_missing() {
            return true;
        }
        let Submission { submitter, case, late, .. } = &mut slot.submission;
        let answers = &counted[&*submitter];
        // Files that do not count make nobody late.
        if !answers.is_empty() {
            *late &= answers.values().any(|answer| answer.late);
        }
        // A case is missing only if none of the paths has it, and then it is missing once.
        !answers.contains_key(case) && missing.insert((submitter.clone(), case.clone()))
    });
    slots
}
