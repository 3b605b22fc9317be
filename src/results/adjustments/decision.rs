//! A decision: one row of the instructor's sheet of adjustments.

use serde::{Deserialize, Serialize};

use crate::results::record::Record;

/// Whose work a decision is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The submitter with this id.
    Submitter(String),
    /// Everyone whose record has this `fingerprint`, or this name in `matches`.
    Mistake(String),
}

impl Subject {
    /// Whether the two are one subject. A mistake's name may be in any letter case.
    pub fn is_the_same_as(&self, other: &Subject) -> bool {
        match (self, other) {
            (Subject::Mistake(one), Subject::Mistake(other)) => one.eq_ignore_ascii_case(other),
            _ => self == other,
        }
    }
}

/// What the instructor decided about one subject. `shard.json` stores these fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub subject: Subject,
    /// None if the decision is about every case.
    pub case: Option<String>,
    /// The score, from 0 to 1, that stands in place of the one that the fixtures gave.
    pub score: Option<f64>,
    /// The days that count as late, whatever the platform says.
    pub days_late: Option<u32>,
    pub comment: Option<String>,
}

impl Decision {
    pub fn is_about(&self, record: &Record) -> bool {
        if self.case.as_ref().is_some_and(|case| *case != record.case) {
            return false;
        }
        match &self.subject {
            Subject::Submitter(id) => *id == record.submitter,
            Subject::Mistake(name) => {
                record.mistake_names().any(|own| own.eq_ignore_ascii_case(name))
            }
        }
    }

    pub(super) fn names_the_fingerprint_of(&self, record: &Record) -> bool {
        match (self.mistake(), &record.fingerprint) {
            (Some(name), Some(fingerprint)) => name.eq_ignore_ascii_case(fingerprint),
            _ => false,
        }
    }

    pub fn mistake(&self) -> Option<&str> {
        match &self.subject {
            Subject::Mistake(name) => Some(name),
            Subject::Submitter(_) => None,
        }
    }
}
