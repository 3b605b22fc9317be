//! Reading a diff or a search-and-replace block as hunks.

/// One edit: a run of the old text's lines, and the lines that are added among them.
#[derive(Debug, Default, PartialEq)]
pub struct Hunk<'a> {
    pub lines: Vec<HunkLine<'a>>,
    /// The line at which the hunk says that it starts.
    pub stated_line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HunkLine<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

/// How the lines start that a diff has before the hunks of a file.
const FILE_HEADERS: [&str; 4] = ["diff -", "index ", "*** ", "\\ No newline"];

pub fn is_search_mark(line: &str) -> bool {
    is_mark(line, '<', "SEARCH") || is_mark(line, '-', "SEARCH") || is_mark(line, '<', "ORIGINAL")
}

pub fn is_replace_mark(line: &str) -> bool {
    is_mark(line, '>', "REPLACE") || is_mark(line, '+', "REPLACE") || is_mark(line, '>', "UPDATED")
}

fn is_mark(line: &str, sign: char, word: &str) -> bool {
    let line = line.trim();
    let after = line.trim_start_matches(sign);
    line.len() - after.len() >= 3 && after.trim().eq_ignore_ascii_case(word)
}

/// Whether a line could be the next of a diff.
pub fn goes_on_with_a_diff(line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', '+', '-', '\\']) || line.starts_with("@@")
}

/// Whether a block is a diff, although its fence does not say so.
pub fn is_a_diff(text: &str) -> bool {
    let has_changes = text.lines().any(|line| line.starts_with(['+', '-']));
    let has_a_hunk = text.lines().any(|line| line.starts_with("@@ -"));
    let adds = text.lines().any(|line| line.starts_with('+'));
    has_changes && (has_a_hunk || (adds && text.lines().all(goes_on_with_a_diff)))
}

/// The hunks of a block that change something.
pub fn read(text: &str) -> Vec<Hunk<'_>> {
    let lines: Vec<&str> = text.lines().collect();
    let mut hunks = match lines.split_first() {
        Some((first, rest)) if is_search_mark(first) => vec![read_search_and_replace(rest)],
        _ => read_diff(&lines),
    };
    hunks.retain(|hunk| hunk.lines.iter().any(|line| !matches!(line, HunkLine::Kept(_))));
    hunks
}

/// Reads the lines after a search mark.
fn read_search_and_replace<'a>(lines: &[&'a str]) -> Hunk<'a> {
    let mut hunk = Hunk::default();
    let mut is_replacement = false;
    for &line in lines {
        if !is_replacement && is_mark(line, '=', "") {
            is_replacement = true;
        } else if !is_replace_mark(line) && !line.trim_start().starts_with("```") {
            hunk.lines.push(if is_replacement {
                HunkLine::Added(line)
            } else {
                HunkLine::Removed(line)
            });
        }
    }
    // A block that stops short must not delete what it searched for.
    if is_replacement && lines.last().is_some_and(|last| is_replace_mark(last)) {
        hunk
    } else {
        Hunk::default()
    }
}

fn read_diff<'a>(lines: &[&'a str]) -> Vec<Hunk<'a>> {
    let mut hunks = Vec::new();
    let mut hunk = Hunk::default();
    for (at, &line) in lines.iter().enumerate() {
        let names_the_old_file = line.starts_with("---")
            && lines.get(at + 1).is_some_and(|next| next.starts_with("+++"));
        let is_header = names_the_old_file
            || line.starts_with("+++ ")
            || FILE_HEADERS.iter().any(|start| line.starts_with(start));
        if line.starts_with("@@") || line.trim() == "..." {
            let next = Hunk { lines: Vec::new(), stated_line: stated_line(line) };
            hunks.push(std::mem::replace(&mut hunk, next));
        } else if is_header {
            continue;
        } else if let Some(removed) = line.strip_prefix('-') {
            hunk.lines.push(HunkLine::Removed(removed));
        } else if let Some(added) = line.strip_prefix('+') {
            hunk.lines.push(HunkLine::Added(added));
        } else {
            hunk.lines.push(HunkLine::Kept(line.strip_prefix(' ').unwrap_or(line)));
        }
    }
    hunks.push(hunk);
    hunks
}

/// The first number in `@@ -12,3 +12,4 @@`.
fn stated_line(header: &str) -> Option<usize> {
    header.strip_prefix("@@ -")?.split([',', ' ']).next()?.parse().ok()
}
