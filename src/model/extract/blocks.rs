//! Cutting a reply into the blocks that might be code.

use super::fence::Fence;
use super::patch;
use super::prose::{is_prose, runs_of_code};
use super::stance::Stance;
use crate::code::Language;
use crate::language::string_open_after;

/// The opening and closing markers that some prompts ask a model to put round its answer.
const WRAPPERS: [(&str, &str); 5] = [
    ("<answer>", "</answer>"),
    ("<code>", "</code>"),
    ("<solution>", "</solution>"),
    ("[PYTHON]", "[/PYTHON]"),
    ("[BEGIN]", "[DONE]"),
];

/// Lines of a reply that might be code.
pub struct ReplyBlock {
    /// The lines, each with its line end, and without the indentation that all of them share.
    pub text: String,
    /// The lines with all their indentation.
    pub as_written: String,
    pub kind: BlockKind,
    pub fencing: Fencing,
    /// The language that the block's fence names.
    pub tag: Option<Language>,
    pub stance: Stance,
    /// No fence and no prose comes before it.
    pub starts_the_reply: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockKind {
    Code,
    /// A diff, or one search-and-replace block.
    Patch,
    /// Its fence names something else, such as `text` or `bash`.
    Other,
}

/// How a block is marked off from the rest of the reply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fencing {
    /// It lies between lines of prose.
    Unfenced,
    /// A fence opens it and another closes it.
    Closed,
    /// A fence opens it, and it runs to the next block or to the end of the reply.
    LeftOpen,
}

/// Every fenced block and every patch, and between those every run of lines that are not prose.
/// They are in order, and none is blank.
pub fn split_into_blocks(reply: &str) -> Vec<ReplyBlock> {
    let is_blockquote = reply.lines().any(|line| line.starts_with("> ```"));
    let mut lines = Vec::new();
    for line in reply.lines() {
        lines.push(without_wrappers(if is_blockquote { without_quote_mark(line) } else { line }));
    }
    let mut splitter = BlockSplitter {
        blocks: Vec::new(),
        lines: Vec::new(),
        opening: None,
        stance: Stance::Plain,
        open_string: None,
        last_closers: ["\"\"\"", "'''"]
            .map(|it| (it, lines.iter().rposition(|line| line.contains(it)))),
    };
    let mut at = 0;
    while at < lines.len() {
        at += splitter.add_lines(&lines, at);
    }
    splitter.end_block(Fencing::LeftOpen);
    let first_line = lines.iter().map(|line| line.trim()).find(|line| !line.is_empty());
    if let Some(first) = splitter.blocks.first_mut() {
        first.starts_the_reply = first.fencing == Fencing::Unfenced
            && first.as_written.trim_start().lines().next().map(str::trim) == first_line;
    }
    splitter.blocks
}

/// Gathers a reply's lines into blocks.
struct BlockSplitter<'a> {
    /// The blocks that have ended.
    blocks: Vec<ReplyBlock>,
    /// The lines since the last fence.
    lines: Vec<&'a str>,
    /// The fence that opened those lines, if they are in a fenced block.
    opening: Option<Fence<'a>>,
    /// The stance that the last lines outside a fence give to the next block.
    stance: Stance,
    /// The triple quotes of the string that the lines end in.
    open_string: Option<&'static str>,
    /// Each kind of triple quotes, and the last line of the reply that has them.
    last_closers: [(&'static str, Option<usize>); 2],
}

impl<'a> BlockSplitter<'a> {
    /// Adds the reply's line `at`, or the patch that starts there, and gives how many lines that is.
    fn add_lines(&mut self, all: &[&'a str], at: usize) -> usize {
        let line = all[at];
        if let Some(length) = self.patch_length(&all[at..]) {
            if self.opening.is_none() {
                self.end_block(Fencing::Unfenced);
            }
            self.push(&all[at..at + length], BlockKind::Patch, Fencing::Unfenced, None);
            return length;
        }
        match (self.fence_on(line, at), self.opening) {
            (Some(fence), None) => self.open(fence),
            (Some(fence), Some(opening)) if fence.closes(&opening) => self.close(fence),
            (Some(fence), Some(opening)) if fence.interrupts(&opening) => self.open(fence),
            _ => self.add_text(line),
        }
        1
    }

    /// How many of these lines are a search-and-replace block, or a diff that has no fence.
    fn patch_length(&self, lines: &[&str]) -> Option<usize> {
        if self.open_string.is_some() {
            return None;
        }
        if patch::is_search_mark(lines[0]) {
            let end = lines.iter().position(|line| patch::is_replace_mark(line));
            return Some(end.map_or(lines.len(), |end| end + 1));
        }
        let names_files =
            matches!(lines, [old, new, ..] if old.starts_with("--- ") && new.starts_with("+++ "));
        if self.opening.is_none() && (names_files || lines[0].starts_with("@@")) {
            // After a blank line, `- ` starts a list that explains the diff.
            let rest = lines.windows(2).take_while(|pair| {
                let starts_a_list =
                    pair[0].is_empty() && pair[1].strip_prefix("- ").is_some_and(is_prose);
                patch::goes_on_with_a_diff(pair[1]) && !starts_a_list
            });
            return Some(1 + rest.count());
        }
        None
    }

    /// The fence on the line `at`, unless it is inside a string, where it marks an example.
    fn fence_on(&self, line: &'a str, at: usize) -> Option<Fence<'a>> {
        let fence = Fence::on(line)?;
        let is_in_a_string = self
            .last_closers
            .iter()
            .any(|&(quotes, last)| self.open_string == Some(quotes) && last >= Some(at));
        // In a fenced block, the string is more likely to have been left open than to hold a fence
        // that is not indented.
        let ends_the_block = self.opening.is_some_and(|opening| {
            fence.indent <= opening.indent
                && fence.before.trim().is_empty()
                && fence.closes(&opening)
        });
        if is_in_a_string && !ends_the_block { None } else { Some(fence) }
    }

    fn add_text(&mut self, line: &'a str) {
        if self.opening.is_some() || self.open_string.is_some() || !is_prose(line) {
            self.open_string = string_open_after(line, self.open_string);
        }
        self.lines.push(line);
    }

    fn open(&mut self, fence: Fence<'a>) {
        self.lines.push(fence.before);
        self.end_block(Fencing::LeftOpen);
        if let Some(code) = fence.code_after_tag() {
            self.lines.push(code);
        }
        self.opening = Some(fence);
    }

    fn close(&mut self, fence: Fence<'a>) {
        // The last line of code may run into the fence.
        if !fence.before.trim().is_empty() {
            self.lines.push(fence.before);
        }
        self.end_block(Fencing::Closed);
    }

    /// Makes one block of the gathered lines, with this `fencing`, if a fence opened them.
    /// Otherwise makes an unfenced block of each run of code among them.
    fn end_block(&mut self, fencing: Fencing) {
        let lines = std::mem::take(&mut self.lines);
        self.open_string = None;
        if let Some(opening) = self.opening.take() {
            let kind = if opening.opens_a_diff() || patch::is_a_diff(&dedent(&lines)) {
                BlockKind::Patch
            } else if opening.names_something_else() {
                BlockKind::Other
            } else {
                BlockKind::Code
            };
            self.push(&lines, kind, fencing, opening.tag());
            self.stance = Stance::Plain;
            return;
        }
        let mut prose_start = 0;
        for run in runs_of_code(&lines) {
            if !is_blank(&lines[run.clone()]) {
                self.stance = Stance::after(&lines[prose_start..run.start]);
                prose_start = run.end;
                self.push(&lines[run], BlockKind::Code, Fencing::Unfenced, None);
            }
        }
        // What looks like code may be the heading or the start of the sentence before a fence.
        self.stance = Stance::after(&lines);
    }

    fn push(&mut self, lines: &[&str], kind: BlockKind, fencing: Fencing, tag: Option<Language>) {
        if !is_blank(lines) {
            let as_written = lines.join("\n") + "\n";
            let stance = self.stance;
            self.blocks.push(ReplyBlock {
                text: dedent(lines),
                as_written,
                kind,
                fencing,
                tag,
                stance,
                starts_the_reply: false,
            });
        }
    }
}

fn is_blank(lines: &[&str]) -> bool {
    lines.iter().all(|line| line.trim().is_empty())
}

/// A line without the `>` that makes it part of a Markdown quotation.
fn without_quote_mark(line: &str) -> &str {
    line.strip_prefix("> ").or(line.strip_prefix('>')).unwrap_or(line)
}

/// A line without any of the [`WRAPPERS`] at its start or its end.
fn without_wrappers(mut line: &str) -> &str {
    for (opening, closing) in WRAPPERS {
        while let Some(rest) = line.strip_prefix(opening).or(line.strip_suffix(closing)) {
            line = rest;
        }
    }
    line
}

/// Joins the lines, without the indentation that all but the blank ones share.
fn dedent(lines: &[&str]) -> String {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| indentation(line)).min().unwrap_or(0);
    let mut text = String::new();
    for line in lines {
        text += line.get(margin..).unwrap_or_default();
        text.push('\n');
    }
    text
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

#[cfg(test)]
mod tests {
    use super::Fencing::{Closed, LeftOpen, Unfenced};
    use super::*;

    #[track_caller]
    fn assert_blocks(reply: &str, wanted: &[(Fencing, &str)]) {
        let blocks = split_into_blocks(reply);
        let found: Vec<_> = blocks.iter().map(|block| (block.fencing, &*block.text)).collect();
        assert_eq!(found, wanted);
    }

    #[test]
    fn blocks_come_in_order_with_their_fencing() {
        assert_blocks(
            "Try this:\n```c\na;\n```\nb = 1\nOr else this:\n```c\nc;\n```rust\nd;",
            &[(Closed, "a;\n"), (Unfenced, "b = 1\n"), (LeftOpen, "c;\n\n"), (LeftOpen, "d;\n")],
        );
    }

    #[test]
    fn code_may_share_a_line_with_either_fence() {
        assert_blocks("Here it is: ```c int f() {\n}```", &[(Closed, "int f() {\n}\n")]);
    }

    #[test]
    fn shared_indentation_quote_marks_and_wrappers_are_taken_off() {
        let wanted = "if a:\n\n  b\n";
        assert_blocks("1. Fix\n   ```\n   if a:\n\n     b\n   ```", &[(Closed, wanted)]);
        assert_blocks("> ```\n> if a:\n>\n>   b\n> ```", &[(Closed, wanted)]);
        assert_blocks("<answer>if a:\n\n  b</answer>", &[(Unfenced, wanted)]);
    }

    #[test]
    fn a_fence_in_a_docstring_is_part_of_the_code() {
        let code = "def f():\n    '''\n    ```\n    f()\n    ```\n    '''\n";
        assert_blocks(&format!("```python\n{code}```"), &[(Closed, code)]);
    }
}
