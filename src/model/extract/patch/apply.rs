//! Placing hunks in a text, and making their changes.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::read::{Hunk, HunkLine};
use crate::text;

/// The most changes that a reply may make. Each costs a few passes over the code.
const MOST_CHANGES: usize = 100;
/// How many characters of a line that was not found are quoted.
const QUOTED_LENGTH: usize = 60;

/// A text with hunks applied.
#[derive(Clone, Debug, Default)]
pub struct Patched {
    pub text: String,
    /// How many hunks fitted only once some of their context was ignored.
    pub loose_hunks: usize,
    /// Some hunk fitted in several places, and gave no line number.
    pub was_ambiguous: bool,
}

/// Applies each hunk in turn. The error says which one fits nowhere.
pub fn apply(code: &str, hunks: &[&Hunk]) -> Result<Patched, String> {
    if hunks.iter().map(|hunk| changes(&hunk.lines).len()).sum::<usize>() > MOST_CHANGES {
        return Err(format!("it has over {MOST_CHANGES} changes"));
    }
    let mut editor = Editor {
        lines: code.lines().map(str::to_owned).collect(),
        last_edit: 0,
        outcome: Patched::default(),
    };
    let mut made = HashSet::new();
    for hunk in hunks {
        // A reply may show an edit again, in a summary or in another format.
        let is_a_repeat = !made.insert(net_change(&hunk.lines));
        if !is_a_repeat || editor.place_of(&old_lines(&hunk.lines), hunk.stated_line).is_some() {
            editor.apply(hunk)?;
        }
    }
    Ok(Patched { text: editor.lines.join("\n") + "\n", ..editor.outcome })
}

struct Editor {
    lines: Vec<String>,
    /// The index of the line at which the last hunk was applied.
    last_edit: usize,
    outcome: Patched,
}

impl Editor {
    /// Applies a hunk as a whole, or else each of its changes with as much context as fits.
    fn apply(&mut self, hunk: &Hunk) -> Result<(), String> {
        let lines = &hunk.lines[..];
        if self.replace_lines(lines, hunk.stated_line) || self.replace_within_a_line(lines) {
            return Ok(());
        }
        if old_lines(lines).is_empty() {
            // With nothing to search for, new lines go where the hunk says, or else at the top.
            let at = hunk.stated_line.unwrap_or(0).min(self.lines.len());
            let added = lines.iter().filter_map(|line| added_text(line).map(str::to_owned));
            self.lines.splice(at..at, added);
            return Ok(());
        }
        self.outcome.loose_hunks += 1;
        for Range { start, end } in changes(lines) {
            let before = lines[..start].iter().rposition(|line| !is_blank(line));
            let after = lines[end..].iter().position(|line| !is_blank(line)).map(|at| end + at);
            let wide_start = before.filter(|&at| is_kept(&lines[at])).unwrap_or(start);
            let wide_end = after.filter(|&at| is_kept(&lines[at])).map_or(end, |at| at + 1);
            let attempts = [wide_start..wide_end, wide_start..end, start..wide_end, start..end];
            if !attempts.into_iter().any(|part| self.replace_lines(&lines[part], hunk.stated_line))
            {
                return Err(self.why_not(&lines[start..end], &lines[wide_start..wide_end]));
            }
        }
        Ok(())
    }

    /// Makes the changes of `hunk` where its old lines are, and tells whether they were found.
    fn replace_lines(&mut self, hunk: &[HunkLine], stated_line: Option<usize>) -> bool {
        let Some(start) = self.place_of(&old_lines(hunk), stated_line) else { return false };
        let mut new_lines = Vec::new();
        let mut at = start;
        // How the hunk indents the line that added ones follow, and how the code does.
        let mut indents = (old_lines(hunk)[0], self.lines[start].as_str());
        for (index, line) in hunk.iter().enumerate() {
            let (HunkLine::Kept(old) | HunkLine::Removed(old)) = line else {
                new_lines.push(reindented(added_text(line).unwrap_or_default(), indents));
                continue;
            };
            // Blank lines match loosely. Those that the hunk does not list stay.
            let is_at_a_blank = self.lines.get(at).is_some_and(|line| line.trim().is_empty());
            if old.trim().is_empty() && !is_at_a_blank {
                continue;
            }
            while !old.trim().is_empty() && self.lines[at].trim().is_empty() {
                new_lines.push(self.lines[at].clone());
                at += 1;
            }
            if is_kept(line) {
                new_lines.push(self.lines[at].clone());
            }
            // Of several removed lines, the first shows how their replacement is indented.
            let follows_a_removal = index > 0 && matches!(hunk[index - 1], HunkLine::Removed(_));
            if !old.trim().is_empty() && !follows_a_removal {
                indents = (old, &self.lines[at]);
            }
            at += 1;
        }
        self.lines.splice(start..at, new_lines);
        self.last_edit = start;
        true
    }

    /// The index of the line at which the code has these lines, apart from indentation and blank lines.
    ///
    /// Of several places, one with the same indentation is best, and then the one nearest to the
    /// stated line, or else the first from the last edit on.
    fn place_of(&mut self, old: &[&str], stated_line: Option<usize>) -> Option<usize> {
        let first = old.first()?;
        let wanted: String = old.iter().map(|line| format!("\n{}\r", squeezed(line))).collect();
        let mut code = String::new();
        // Where each line that is not blank starts in `code`, and its index.
        let mut starts = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            if !line.trim().is_empty() {
                starts.push((code.len(), index));
                code += &format!("\n{}\r", squeezed(line));
            }
        }
        let mut places = Vec::new();
        for (at, _) in code.match_indices(&wanted) {
            places.push(starts[starts.partition_point(|&(start, _)| start < at)].1);
        }
        if places.iter().any(|&at| indent(&self.lines[at]) == indent(first)) {
            places.retain(|&at| indent(&self.lines[at]) == indent(first));
        }
        self.outcome.was_ambiguous |= places.len() > 1 && stated_line.is_none();
        places.into_iter().min_by_key(|&at| match stated_line {
            Some(line) => (false, line.abs_diff(at + 1)),
            None => (at < self.last_edit, at),
        })
    }

    /// Replaces a part of one line, if the hunk removes one line that occurs once as such a part.
    fn replace_within_a_line(&mut self, hunk: &[HunkLine]) -> bool {
        let [HunkLine::Removed(old), HunkLine::Added(new)] = hunk else { return false };
        let (old, new) = (old.trim(), new.trim());
        let count: usize = self.lines.iter().map(|line| line.matches(old).count()).sum();
        if count != 1 || old.is_empty() {
            return false;
        }
        for line in &mut self.lines {
            *line = line.replace(old, new);
        }
        true
    }

    /// Why a change fits nowhere, with or without its context.
    fn why_not(&self, change: &[HunkLine], with_context: &[HunkLine]) -> String {
        let mut old = old_lines(change);
        if old.is_empty() {
            old = old_lines(with_context);
        }
        let first = old.first().map_or("", |line| line.trim());
        let quoted = text::inert_line(&text::shorten(first, QUOTED_LENGTH));
        format!("that code lacks the lines from `{quoted}` on")
    }
}

/// The runs of removed and added lines in a hunk.
fn changes(hunk: &[HunkLine]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in hunk.chunk_by(|a, b| is_kept(a) == is_kept(b)) {
        if !is_kept(&run[0]) {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    runs
}

/// The lines that a hunk only removes, and those that it only adds, without white space.
fn net_change(hunk: &[HunkLine]) -> (BTreeSet<String>, BTreeSet<String>) {
    let mut removed = BTreeSet::new();
    let mut added = BTreeSet::new();
    for line in hunk {
        match line {
            HunkLine::Removed(text) => _ = removed.insert(squeezed(text)),
            HunkLine::Added(text) => _ = added.insert(squeezed(text)),
            HunkLine::Kept(_) => {}
        }
    }
    (&removed - &added, &added - &removed)
}

/// The lines that a hunk expects to find, without the blank ones.
fn old_lines<'a>(hunk: &[HunkLine<'a>]) -> Vec<&'a str> {
    let mut lines = Vec::new();
    for line in hunk {
        if let HunkLine::Kept(old) | HunkLine::Removed(old) = line
            && !old.trim().is_empty()
        {
            lines.push(*old);
        }
    }
    lines
}

fn added_text<'a>(line: &HunkLine<'a>) -> Option<&'a str> {
    if let HunkLine::Added(text) = line { Some(text) } else { None }
}

fn is_kept(line: &HunkLine) -> bool {
    matches!(line, HunkLine::Kept(_))
}

fn is_blank(line: &HunkLine) -> bool {
    matches!(line, HunkLine::Kept(text) if text.trim().is_empty())
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect()
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// An added line, moved by as much as a line of the hunk is from the same line of the code.
fn reindented(added: &str, (in_hunk, in_code): (&str, &str)) -> String {
    let (stated, actual) = (indent(in_hunk), indent(in_code));
    if added.trim().is_empty() || stated == actual {
        return added.to_owned();
    }
    if let Some(missing) = actual.strip_suffix(stated) {
        return format!("{missing}{added}");
    }
    if let Some(rest) = stated.strip_suffix(actual).and_then(|extra| added.strip_prefix(extra)) {
        return rest.to_owned();
    }
    added.strip_prefix(stated).map_or(added.to_owned(), |rest| format!("{actual}{rest}"))
}

#[cfg(test)]
mod tests {
    use super::super::read;
    use super::*;

    const CODE: &str =
        "def f(x):\n    y = 1\n\n    if x:\n        y += 1\n    y += 1\n    return y\n";

    fn patched(patch: &str) -> Result<String, String> {
        Ok(apply(CODE, &read(patch).iter().collect::<Vec<_>>())?.text)
    }

    #[test]
    fn an_edit_is_placed_by_its_text() {
        let wanted = CODE.replace("\n    y += 1", "\n    y += 2");
        for patch in [
            "--- a/f.py\n+++ b/f.py\n@@ -90,7 +3,1 @@\n         y += 1\n-    y += 1\n+    y += 2\n     return y",
            "@@ @@\n-    y += 1\n+    y += 2",
            "- y += 1\n+ y += 2\n return y",
            "     y = 1\n     if x:\n         y += 1\n-    y += 1\n+    y += 2",
            "     # made up\n-    y += 1\n+    y += 2\n     return y\n     # and this",
            "<<<<<<< SEARCH\ny += 1\nreturn y\n=======\ny += 2\nreturn y\n>>>>>>> REPLACE",
        ] {
            assert_eq!(patched(patch).unwrap(), wanted, "{patch}");
        }
    }

    #[test]
    fn lines_are_added_and_parts_of_lines_replaced() {
        assert_eq!(patched("@@ -0,0 +1 @@\n+import a").unwrap(), format!("import a\n{CODE}"));
        assert_eq!(patched("+import a\n def f(x):").unwrap(), format!("import a\n{CODE}"));
        let part = "<<<<<<< SEARCH\nif x\n=======\nif not x\n>>>>>>> REPLACE";
        assert_eq!(patched(part).unwrap(), CODE.replace("if x", "if not x"));
    }

    #[test]
    fn an_edit_that_is_shown_again_is_made_again_only_where_its_lines_remain() {
        let once = "@@ @@\n-    y = 1\n+    y = 5\n";
        assert_eq!(patched(&once.repeat(2)).unwrap(), CODE.replace("y = 1", "y = 5"));
        let part = &read("<<<<<<< SEARCH\nif x\n=======\nif x > 0\n>>>>>>> REPLACE")[0];
        assert_eq!(apply(CODE, &[part, part]).unwrap().text, CODE.replace("if x", "if x > 0"));
        let each = "@@ @@\n-y += 1\n+y += 2\n";
        assert_eq!(patched(&each.repeat(2)).unwrap(), CODE.replace("+= 1", "+= 2"));
    }

    #[test]
    fn a_line_that_is_not_there_is_named() {
        assert_eq!(
            patched(" y = 1\n-z = 1\n+z = 2").unwrap_err(),
            "that code lacks the lines from `z = 1` on"
        );
    }
}
