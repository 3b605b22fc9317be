//! A record's page saved as text, with tab-separated or Markdown tables.

use std::ops::Range;

use super::record::{FailureRecord, Implementation};
use crate::import::draft::RecordedOutput;
use crate::import::located::Located;
use crate::import::python::{json, literal};
use crate::suite::Role;
use crate::value::Value;

/// The heading above each script, with the script's role.
const SCRIPT_HEADINGS: [(&str, Role); 3] = [
    ("1 / the failure", Role::Broken),
    ("2 / the unsuccessful fix", Role::Attempt),
    ("3 / the verified repair", Role::Fixed),
];
const PROSE_HEADINGS: [&str; 5] = [
    "root cause",
    "verified repair",
    "case contract",
    "why this case matters",
    "verification & scope",
];
const FAILED_APPROACH_LABEL: &str = "Unsuccessful approach:";
const SHA256_LABEL: &str = "SHA-256 /";

/// The line that starts a page, such as `FA-1 / Category / Open access`.
#[derive(Debug, PartialEq)]
struct Banner<'a> {
    id: &'a str,
    category: &'a str,
}

/// A record for each page in the text of a file. Text with no banner has none.
pub fn records(content: &str) -> Vec<Located<FailureRecord>> {
    // Browsers copy some spaces as no-break spaces. In code, only the hash can tell which, so the
    // code is taken from the lines as they were saved.
    let plain = content.replace('\u{a0}', " ");
    let lines: Vec<&str> = plain.lines().collect();
    let saved_lines: Vec<&str> = content.lines().collect();

    let mut banners = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(banner) = read_banner(line) {
            banners.push((index, banner));
        }
    }
    let mut records = Vec::new();
    for (page, (start, banner)) in banners.iter().enumerate() {
        let end = banners.get(page + 1).map_or(lines.len(), |(next_start, _)| *next_start);
        let record = read_record(banner, &lines[*start..end], &saved_lines[*start..end]);
        let place = if banners.len() > 1 { format!(":{}", start + 1) } else { String::new() };
        records.push(Located { place, parsed: Ok(record) });
    }
    records
}

/// A line without the marks that make it a heading, or bold, in Markdown.
fn without_markup(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || "#*".contains(c))
}

fn read_banner(line: &str) -> Option<Banner<'_>> {
    let (id, rest) = without_markup(line).split_once(" / ")?;
    let (letters, number) = id.split_once('-')?;
    let is_id = letters.len() > 1
        && letters.bytes().all(|byte| byte.is_ascii_uppercase())
        && letters != "SHA"
        && number.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !is_id {
        return None;
    }
    let category = rest.rsplit_once(" / ").map_or(rest, |(category, _access)| category);
    Some(Banner { id, category })
}

/// Reads one page. `lines` starts at its banner, and `saved_lines` keeps its no-break spaces.
fn read_record(banner: &Banner, lines: &[&str], saved_lines: &[&str]) -> FailureRecord {
    let mut implementations = Vec::new();
    for (heading, role) in SCRIPT_HEADINGS {
        if let Some(script) = read_implementation(role, &saved_lines[section(lines, heading)]) {
            implementations.push(script);
        }
    }
    // Where the repair is withheld, the text under its heading is only a notice of that.
    let has_repair = implementations.iter().any(|script| script.role == Role::Fixed);
    let title = lines[1..].iter().map(|line| without_markup(line)).find(|line| !line.is_empty());
    FailureRecord {
        id: banner.id.to_owned(),
        title: title.map(str::to_owned),
        category: Some(banner.category.to_owned()),
        statement: prose(lines, "case contract").unwrap_or_default(),
        sha256: labelled(lines, "Case digest /"),
        root_cause: prose(lines, "root cause"),
        repair: if has_repair { prose(lines, "verified repair") } else { None },
        failed_approach: labelled(lines, FAILED_APPROACH_LABEL),
        implementations,
        ..FailureRecord::default()
    }
}

/// The text under a heading, if there is any. The note on the unsuccessful fix is no part of it.
fn prose(lines: &[&str], heading: &str) -> Option<String> {
    let lines: Vec<&str> = lines[section(lines, heading)]
        .iter()
        .copied()
        .take_while(|line| !without_markup(line).starts_with(FAILED_APPROACH_LABEL))
        .collect();
    let text = lines.join("\n").trim().to_owned();
    if text.is_empty() { None } else { Some(text) }
}

/// The rest of the first line that starts with `label`.
fn labelled(lines: &[&str], label: &str) -> Option<String> {
    let rest = lines.iter().find_map(|line| without_markup(line).strip_prefix(label))?;
    Some(without_markup(rest).trim_matches('`').to_owned())
}

/// The indexes of the lines between a heading and the next. A missing heading has none.
fn section(lines: &[&str], heading: &str) -> Range<usize> {
    let Some(heading_index) = lines.iter().position(|line| is_heading(line, heading)) else {
        return 0..0;
    };
    let start = heading_index + 1;
    match lines[start..].iter().position(|line| is_any_heading(line)) {
        Some(length) => start..start + length,
        None => start..lines.len(),
    }
}

fn is_heading(line: &str, heading: &str) -> bool {
    // An indented line is code, perhaps a comment.
    !line.starts_with([' ', '\t']) && without_markup(line).eq_ignore_ascii_case(heading)
}

fn is_any_heading(line: &str) -> bool {
    PROSE_HEADINGS.iter().any(|heading| is_heading(line, heading))
        || SCRIPT_HEADINGS.iter().any(|(heading, _)| is_heading(line, heading))
}

/// Reads a script's section: its code, then a table of its outputs and its hash. A section whose
/// code has no `solve` gives nothing.
fn read_implementation(role: Role, lines: &[&str]) -> Option<Implementation> {
    let code_length = lines.iter().position(|line| ends_the_code(line)).unwrap_or(lines.len());
    let (code_lines, after_code) = lines.split_at(code_length);
    let code = code_lines.join("\n");
    let code = unwrap_code(&code);
    if !code.contains("solve(") {
        return None;
    }
    let outputs = after_code.iter().filter_map(|line| read_row(line)).collect();
    Some(Implementation::new(
        role,
        &format!("{code}\n"),
        labelled(after_code, SHA256_LABEL),
        outputs,
    ))
}

/// Whether a line is the head of the table of outputs, or the script's hash.
fn ends_the_code(line: &str) -> bool {
    let line = line.trim_start_matches(['|', ' ', '*']);
    line.starts_with("Boundary fixture") || line.starts_with(SHA256_LABEL)
}

/// The code without the exit status before it, and without a Markdown fence.
fn unwrap_code(text: &str) -> &str {
    let mut code = text.trim();
    // The exit status may run into the first line of the code.
    if let Some(rest) = code.strip_prefix("Exit ") {
        code = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').trim_start();
    }
    if let Some(rest) = code.strip_prefix("```")
        && let Some((_language, fenced)) = rest.split_once('\n')
    {
        code = fenced.trim_end_matches('`').trim();
    }
    code
}

/// Reads a row of the table, whose cells are a label, the actual and the expected result, and
/// `Passed` or `Failed`. Any other line gives nothing.
fn read_row(line: &str) -> Option<RecordedOutput> {
    let line = line.trim();
    let separator = if line.starts_with('|') { '|' } else { '\t' };
    let (cells, outcome) = line.trim_matches('|').rsplit_once(separator)?;
    let passed = match without_markup(outcome) {
        "Passed" => true,
        "Failed" => false,
        _ => return None,
    };
    let (_label, results) = cells.split_once(separator)?;
    let results = if separator == '|' { results.replace("\\|", "|") } else { results.to_owned() };
    let (actual, expected) = split_results(&results, separator)?;
    Some(RecordedOutput { actual, expected: Some(expected), passed: Some(passed) })
}

/// Reads two neighbouring cells.
///
/// A string may hold the separator, so the cells part where both sides can be read as values. If
/// there is no such place they part in the middle, and a side that is no value is plain text.
fn split_results(cells: &str, separator: char) -> Option<(Value, Value)> {
    let offsets: Vec<usize> = cells.match_indices(separator).map(|(offset, _)| offset).collect();
    for &offset in &offsets {
        if let Some(left) = read_cell(&cells[..offset])
            && let Some(right) = read_cell(&cells[offset + 1..])
        {
            return Some((left, right));
        }
    }
    let middle = *offsets.get(offsets.len() / 2)?;
    Some((read_cell_or_text(&cells[..middle]), read_cell_or_text(&cells[middle + 1..])))
}

/// The value in a cell, which may be JSON or a Python literal.
fn read_cell(cell: &str) -> Option<Value> {
    let text = cell_text(cell);
    if let Some(value) = json::parse_value(text) {
        return Some(value);
    }
    Some(literal::of_text(text)?.to_value())
}

fn read_cell_or_text(cell: &str) -> Value {
    read_cell(cell).unwrap_or_else(|| Value::Str(cell_text(cell).to_owned()))
}

fn cell_text(cell: &str) -> &str {
    cell.trim().trim_matches('`')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(actual: Value, expected: Value, passed: bool) -> Option<RecordedOutput> {
        Some(RecordedOutput { actual, expected: Some(expected), passed: Some(passed) })
    }

    #[test]
    fn a_hash_is_no_banner() {
        let banner = Banner { id: "FA-1", category: "I / O" };
        assert_eq!(read_banner("## FA-1 / I / O / Open access"), Some(banner));
        assert_eq!(read_banner("SHA-256 / abc"), None);
    }

    #[test]
    fn a_row_parts_where_both_cells_can_be_read() {
        assert_eq!(
            read_row(r"| one | `'a\|b\|c'` | None | **Failed** |"),
            output(Value::Str("a|b|c".into()), Value::Null, false)
        );
        assert_eq!(
            read_row("one\tplain text\t1\tPassed"),
            output(Value::Str("plain text".into()), Value::Int(1), true)
        );
        assert_eq!(read_row("Boundary fixture\tActual\tExpected\tOutcome"), None);
    }

    #[test]
    fn code_loses_its_exit_status_and_its_fence() {
        assert_eq!(unwrap_code("Exit -1import math"), "import math");
        assert_eq!(unwrap_code("Exit 0\n```python\nx = 1\n```\n"), "x = 1");
    }
}
