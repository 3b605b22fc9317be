//! `junit.xml`. It is written as the records are read, since there may be very many.

use std::io::{self, Write};

use crate::results::RunResults;
use crate::text;
use crate::verdict::Verdict;

pub fn write(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    let verdicts = run.tally.verdicts();
    let count = |verdict| verdicts.get(&verdict).copied().unwrap_or(0);
    let (tests, errors) = (verdicts.values().sum::<usize>(), count(Verdict::Error));
    let failures = tests - errors - count(Verdict::Pass);
    // Records hold no times, so that two runs can be the same. Readers need the attribute all the same.
    let totals = format!(
        r#"name="mutagrade" tests="{tests}" failures="{failures}" errors="{errors}" time="0""#
    );
    writeln!(
        to,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n<testsuite {totals}>"
    )?;
    for record in run.records() {
        let (record, _) = record?;
        // GitLab drops tests that share a name.
        let name = escape(&format!("{} / {} #{}", record.submitter, record.case, record.sample));
        write!(
            to,
            r#"<testcase classname="{}" name="{name}" time="0""#,
            escape(&record.submitter)
        )?;
        let tag = match record.verdict {
            Verdict::Pass => {
                writeln!(to, "/>")?;
                continue;
            }
            Verdict::Error => "error",
            _ => "failure",
        };
        let (verdict, first_line) =
            (record.verdict, record.message.lines().next().unwrap_or_default());
        let (brief, whole) = (escape(&text::shorten(first_line, 200)), escape(&record.message));
        writeln!(
            to,
            r#"><{tag} type="{verdict}" message="{verdict}: {brief}">{whole}</{tag}></testcase>"#
        )?;
    }
    writeln!(to, "</testsuite>\n</testsuites>")
}

fn escape(text: &str) -> String {
    text::inert(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
