//! `junit.xml`: a test for each record. It is written as the records are read, since there may be
//! very many.

use std::io::{self, Write};

use super::run_report::{ReportInput, RunReport};
use crate::results::adjustments::changes;
use crate::results::{Record, VerdictCounts};
use crate::text;
use crate::verdict::Verdict;

/// How many characters of a message's first line go in the `message` attribute.
const BRIEF_LENGTH: usize = 200;

pub struct JunitXml;

impl RunReport for JunitXml {
    fn file_name(&self) -> &'static str {
        "junit.xml"
    }

    fn write(&self, input: &ReportInput, to: &mut dyn Write) -> io::Result<()> {
        let totals = totals(&input.run.tally.verdicts());
        writeln!(to, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(to, "<testsuites {totals}>\n<testsuite {totals}>")?;
        for stored in input.run.records() {
            let (record, _) = stored?;
            write_test_case(&record, to)?;
        }
        writeln!(to, "</testsuite>\n</testsuites>")
    }
}

/// The attributes of the whole suite.
///
/// Records hold no times, so that two runs can be the same, but readers need the attribute.
fn totals(verdicts: &VerdictCounts) -> String {
    let tests = verdicts.total();
    let failures = verdicts.failures();
    let errors = verdicts.count(Verdict::Error);
    format!(r#"name="mutagrade" tests="{tests}" failures="{failures}" errors="{errors}" time="0""#)
}

fn write_test_case(record: &Record, to: &mut dyn Write) -> io::Result<()> {
    let Record { submitter, case, sample, verdict, .. } = record;
    // The name is that of this record alone, since GitLab drops tests that share a name.
    let name = escape(&format!("{submitter} / {case} #{sample}"));
    write!(to, r#"<testcase classname="{}" name="{name}" time="0""#, escape(submitter))?;
    if *verdict == Verdict::Pass && record.adjustment.is_none() {
        return writeln!(to, "/>");
    }
    write!(to, ">")?;
    if *verdict != Verdict::Pass {
        write_failure(record, to)?;
    }
    if let Some(adjustment) = &record.adjustment {
        let said = changes::of_record(record.score, adjustment);
        write!(to, "<system-out>{}</system-out>", escape(&said))?;
    }
    writeln!(to, "</testcase>")
}

fn write_failure(record: &Record, to: &mut dyn Write) -> io::Result<()> {
    let Record { verdict, message, .. } = record;
    let tag = if *verdict == Verdict::Error { "error" } else { "failure" };
    let first_line = message.lines().next().unwrap_or_default();
    let brief = escape(&text::shorten(first_line, BRIEF_LENGTH));
    let whole = escape(message);
    write!(to, r#"<{tag} type="{verdict}" message="{verdict}: {brief}">{whole}</{tag}>"#)
}

/// Makes text safe as an element's content, or as an attribute in double quotes.
fn escape(text: &str) -> String {
    text::inert(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
