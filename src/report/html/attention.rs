//! The part of the page on what needs a person.

use std::collections::HashSet;

use super::capped::Capped;
use super::data::PageData;
use super::wording::{line, prose};
use crate::results::RunResults;

const ATTENTION_SHOWN: usize = 300;

pub struct AttentionSection {
    /// How many students need a person. One may have several rows.
    pub students: usize,
    /// How many rows are of no student, such as a file whose owner is unknown.
    pub other_things: usize,
    pub rows: Capped<AttentionRow>,
}

/// A row of the table of what needs a person.
pub struct AttentionRow {
    pub who: String,
    /// The id of the student, if the page lists them.
    pub student: Option<String>,
    pub about: String,
    pub why: String,
}

impl AttentionSection {
    /// Makes the section, and puts in `data` what each student needs a person for.
    pub fn of(run: &RunResults, data: &mut PageData) -> AttentionSection {
        let items = run.attention();
        let mut students = HashSet::new();
        let mut other_things = 0;
        for item in &items {
            if run.tally.row_of(item.submitter).is_some_and(|row| !row.is_model) {
                students.insert(item.submitter);
                data.add_attention(item.submitter, &format!("{}: {}", item.about, item.why));
            } else {
                other_things += 1;
            }
        }
        let rows = Capped::of(&items, ATTENTION_SHOWN, |item| {
            let who = match run.tally.row_of(item.submitter) {
                Some(row) => row.label(),
                None => item.submitter.to_owned(),
            };
            AttentionRow {
                who: line(&who),
                student: data.student_place(item.submitter).map(|_| line(item.submitter)),
                about: line(item.about),
                why: prose(&item.why),
            }
        });
        AttentionSection { students: students.len(), other_things, rows }
    }
}
