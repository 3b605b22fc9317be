//! A record's page saved as text, with tab-separated or Markdown tables.

use std::ops::Range;

use super::input::Found;
use super::record::{Implementation, Record, Row, Stage};
use super::{json, literal};
use crate::value::Value;

const STAGES: [(&str, Stage); 3] = [
    ("1 / the failure", Stage::Broken),
    ("2 / the unsuccessful fix", Stage::Attempt),
    ("3 / the verified repair", Stage::Fixed),
];
const HEADINGS: [&str; 5] = [
    "root cause",
    "verified repair",
    "case contract",
    "why this case matters",
    "verification & scope",
];
const FAILED_APPROACH: &str = "Unsuccessful approach:";

/// One for each page in `content`; none if it is no page.
pub fn records(content: &str) -> Vec<Found> {
    // Browsers copy some spaces as no-break spaces. In code, only the hash can tell which.
    let plain = content.replace('\u{a0}', " ");
    let (lines, exact): (Vec<&str>, Vec<&str>) = plain.lines().zip(content.lines()).unzip();
    let starts: Vec<usize> = (0..lines.len()).filter(|&at| banner(lines[at]).is_some()).collect();
    let ends = starts.iter().skip(1).copied().chain([lines.len()]);
    let page = |(&start, end): (&usize, usize)| {
        let place = if starts.len() > 1 { format!(":{}", start + 1) } else { String::new() };
        (place, Ok(record(&lines[start..end], &exact[start..end])))
    };
    starts.iter().zip(ends).map(page).collect()
}

/// A line without the marks that make it a heading in Markdown.
fn bare(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || "#*".contains(c))
}

/// The id and the category in `FA-1 / Category / Open access`.
fn banner(line: &str) -> Option<(&str, &str)> {
    let (id, rest) = bare(line).split_once(" / ")?;
    let (letters, number) = id.split_once('-')?;
    let is_id = letters.len() > 1
        && letters.bytes().all(|byte| byte.is_ascii_uppercase())
        && letters != "SHA"
        && number.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_id.then(|| (id, rest.rsplit_once(" / ").map_or(rest, |(category, _)| category)))
}

fn record(lines: &[&str], exact: &[&str]) -> Record {
    let (id, category) = banner(lines[0]).unwrap_or_default();
    let prose = |heading| {
        let lines = lines[section(lines, heading)].iter();
        let lines: Vec<&str> =
            lines.take_while(|line| !bare(line).starts_with(FAILED_APPROACH)).copied().collect();
        Some(lines.join("\n").trim().to_owned()).filter(|prose| !prose.is_empty())
    };
    let implementation = |(heading, stage)| implementation(stage, &exact[section(lines, heading)]);
    let implementations: Vec<_> = STAGES.into_iter().filter_map(implementation).collect();
    // Where the repair is withheld, the text under its heading is only a notice of that.
    let repaired = implementations.iter().any(|found| found.stage == Stage::Fixed);
    Record {
        id: id.to_owned(),
        title: lines[1..].iter().map(|line| bare(line)).find(|l| !l.is_empty()).map(Into::into),
        category: Some(category.to_owned()),
        contract: prose("case contract").unwrap_or_default(),
        sha256: labelled(lines, "Case digest /"),
        root_cause: prose("root cause"),
        repair: prose("verified repair").filter(|_| repaired),
        failed_approach: labelled(lines, FAILED_APPROACH),
        implementations,
        ..Record::default()
    }
}

fn labelled(lines: &[&str], label: &str) -> Option<String> {
    let rest = lines.iter().find_map(|line| bare(line).strip_prefix(label))?;
    Some(bare(rest).trim_matches('`').to_owned())
}

/// The lines from a heading to the next.
fn section(lines: &[&str], heading: &str) -> Range<usize> {
    let is = |line: &str, heading: &str| {
        // An indented line is code, perhaps a comment.
        !line.starts_with([' ', '\t']) && bare(line).eq_ignore_ascii_case(heading)
    };
    let any = |line: &&str| HEADINGS.iter().chain(&STAGES.map(|s| s.0)).any(|h| is(line, h));
    let Some(start) = lines.iter().position(|line| is(line, heading)) else { return 0..0 };
    let rest = &lines[start + 1..];
    start + 1..start + 1 + rest.iter().position(any).unwrap_or(rest.len())
}

fn implementation(stage: Stage, lines: &[&str]) -> Option<Implementation> {
    let is_after = |line: &&str| {
        let line = line.trim_start_matches(['|', ' ', '*']);
        line.starts_with("Boundary fixture") || line.starts_with("SHA-256 /")
    };
    let (code, after) = lines.split_at(lines.iter().position(is_after).unwrap_or(lines.len()));
    let code = code.join("\n");
    let mut code = code.trim();
    // The exit status may run into the first line of the code.
    if let Some(rest) = code.strip_prefix("Exit ") {
        code = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').trim_start();
    }
    if let Some((_, fenced)) = code.strip_prefix("```").and_then(|rest| rest.split_once('\n')) {
        code = fenced.trim_end_matches('`').trim();
    }
    let rows = after.iter().filter_map(|line| row(line)).collect();
    let sha256 = labelled(after, "SHA-256 /");
    code.contains("solve(").then(|| Implementation::new(stage, &format!("{code}\n"), sha256, rows))
}

fn row(line: &str) -> Option<Row> {
    let line = line.trim();
    let bar = if line.starts_with('|') { '|' } else { '\t' };
    let (rest, outcome) = line.trim_matches('|').rsplit_once(bar)?;
    let passed = ["Failed", "Passed"].iter().position(|&word| word == bare(outcome))? == 1;
    let both = rest.split_once(bar)?.1;
    let both = if bar == '|' { both.replace("\\|", "|") } else { both.to_owned() };
    // A string may hold the bar, so the right place to part is where both sides can be read.
    let splits: Vec<_> =
        both.match_indices(bar).map(|(at, _)| (&both[..at], &both[at + 1..])).collect();
    let read = splits.iter().find_map(|(actual, expected)| cell(actual).zip(cell(expected)));
    let (actual, expected) = read.or_else(|| {
        let (actual, expected) = splits.get(splits.len() / 2)?;
        let any = |text| cell(text).unwrap_or_else(|| Value::Str(unwrapped(text).to_owned()));
        Some((any(actual), any(expected)))
    })?;
    Some(Row { actual, expected: Some(expected), passed: Some(passed) })
}

fn unwrapped(cell: &str) -> &str {
    cell.trim().trim_matches('`')
}

fn cell(text: &str) -> Option<Value> {
    let text = unwrapped(text);
    json::value(text).or_else(|| Some(literal::of_text(text)?.value()))
}
