//! The cell of feedback comments, which holds the grader's feedback beside the instructor's own.
//!
//! Moodle imports the cell as HTML. It exports the cell as it is, or without tags, or with its
//! entities decoded too, depending on the release. So the feedback stands between two lines of plain
//! text, by which a regrade finds it. The last has a checksum, which shows whether a person has
//! written between them.

use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha256};

const FIRST_LINE: &str = "[Automatic feedback]";
/// The last line goes on with the checksum and `]`.
const LAST_LINE_START: &str = "[End of automatic feedback ";
/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

static TAG_OR_ENTITY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[^>]*>|&#?\w+;").expect("the pattern is valid"));

/// What a person wrote in a cell, on either side of the grader's feedback.
struct OwnText<'a> {
    before: &'a str,
    after: &'a str,
}

/// The cell with `feedback` in place of any earlier feedback, unless a person has edited that.
pub fn with_feedback(cell: &str, feedback: &str) -> Option<String> {
    let OwnText { before, after } = own_text(cell)?;
    let before = if before.starts_with(FORMULA_STARTS) {
        format!("<p>{before}</p>")
    } else {
        before.to_owned()
    };
    let (html, checksum) = (escape(feedback.trim_end()), checksum(feedback));
    Some(format!("{before}<pre>{FIRST_LINE}\n{html}\n{LAST_LINE_START}{checksum}]</pre>{after}"))
}

pub fn has_feedback(cell: &str) -> bool {
    cell.contains(FIRST_LINE)
}

/// The text around the grader's feedback, or `None` if the feedback is no longer as it was written.
fn own_text(cell: &str) -> Option<OwnText<'_>> {
    let Some((before, rest)) = cell.split_once(FIRST_LINE) else {
        if cell.contains(LAST_LINE_START) {
            return None;
        }
        return Some(OwnText { before: cell, after: "" });
    };
    // The feedback quotes the student's output, which may imitate the last line.
    let (feedback, rest) = rest.rsplit_once(LAST_LINE_START)?;
    let (stated, after) = rest.split_once(']')?;
    if stated != checksum(feedback) && stated != checksum(&TAG_OR_ENTITY.replace_all(feedback, ""))
    {
        return None;
    }
    Some(OwnText {
        before: before.strip_suffix("<pre>").unwrap_or(before),
        after: after.strip_prefix("</pre>").unwrap_or(after),
    })
}

/// A short hash of a text's letters and digits, which are all that every export keeps.
fn checksum(text: &str) -> String {
    let hash = Sha256::digest(text.replace(|c: char| !c.is_alphanumeric(), ""));
    format!("{:02x}{:02x}{:02x}", hash[0], hash[1], hash[2])
}

/// Text as HTML. Quotes are escaped too, since PHP misreads a CSV cell that has `\"`.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEEDBACK: &str =
        "Total: 0 of 1\n  got \"<b>&lt;\" [End of automatic feedback 000000] since a < b\n";

    fn without_tags(html: &str) -> String {
        html.replace("<pre>", "").replace("</pre>", "").replace('\n', "   ")
    }

    fn decoded(html: &str) -> String {
        html.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
    }

    #[test]
    fn a_students_text_stays_text() {
        let cell = with_feedback("", FEEDBACK).unwrap();
        let start = "<pre>[Automatic feedback]\nTotal: 0 of 1\n  got &quot;&lt;b&gt;&amp;lt;&quot;";
        assert!(cell.starts_with(start), "{cell}");
    }

    #[test]
    fn a_regrade_replaces_only_the_feedback_however_it_was_exported() {
        let uploaded = with_feedback("See me.", FEEDBACK).unwrap() + "Thanks.";
        let expected = with_feedback("See me.", "Total: 1 of 1").unwrap() + "Thanks.";
        assert!(expected.starts_with("See me.<pre>"));
        for exported in [&uploaded, &without_tags(&uploaded), &decoded(&without_tags(&uploaded))] {
            assert_eq!(with_feedback(exported, "Total: 1 of 1").as_ref(), Some(&expected));
        }
    }

    #[test]
    fn feedback_that_a_person_has_edited_is_not_replaced() {
        let uploaded = with_feedback("", "Total: 0 of 1").unwrap();
        for (old, new) in [("of 1", "of 1, but see me"), (FIRST_LINE, ""), (LAST_LINE_START, "")] {
            assert_eq!(with_feedback(&uploaded.replace(old, new), "Total: 1 of 1"), None, "{old}");
        }
    }

    #[test]
    fn the_cell_is_never_a_formula() {
        assert!(with_feedback("", "=1+1").unwrap().starts_with("<pre>"));
        assert!(with_feedback("-2 for style", "").unwrap().starts_with("<p>-2 for style</p><pre>"));
    }
}
