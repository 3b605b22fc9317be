//! The lines that a stream writes: a record or a rejection, each with its sample's `meta`.

use serde::Serialize;
use serde_json::value::RawValue;

use super::pipes::StreamOutput;
use crate::judge::Selection;
use crate::report::check::Checked;
use crate::results::Graded;
use crate::suite::Case;

#[derive(Serialize)]
struct WithMeta<'a, T> {
    #[serde(flatten)]
    answer: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<&'a RawValue>,
}

#[derive(Serialize)]
struct Rejection<'a> {
    line: usize,
    rejected: &'a str,
}

/// Writes a sample's record.
pub fn record(graded: &Graded, output: &StreamOutput) {
    output.write(&WithMeta { answer: &graded.record, meta: graded.submission.meta.as_deref() });
}

/// Writes a sample's record with each visible fixture's outcome, as `check --json` does.
pub fn observed_record(graded: &Graded, case: &Case, selection: Selection, output: &StreamOutput) {
    let checked = Checked { graded, case, selection, lists_all: true, shows_hidden: false };
    output.write(&WithMeta { answer: checked.json(), meta: graded.submission.meta.as_deref() });
}

/// Tells the writer that there is nothing to grade on a line, and why.
pub fn reject(line: usize, why: &str, meta: Option<&RawValue>, output: &StreamOutput) {
    output.write(&WithMeta { answer: Rejection { line, rejected: why }, meta });
}
