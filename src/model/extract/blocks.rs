//! Cutting a reply into the blocks that might be code.

use super::fence::Fence;
use super::prose::{TRIPLE_QUOTES, runs_of_code};
use crate::code::Language;

/// The opening and closing markers that some prompts ask a model to put round its answer.
const WRAPPERS: [(&str, &str); 3] =
    [("<answer>", "</answer>"), ("<code>", "</code>"), ("[PYTHON]", "[/PYTHON]")];

/// Lines of a reply that might be code.
pub struct ReplyBlock {
    /// The lines, each with its line end, and without the indentation that all of them share.
    pub text: String,
    pub fencing: Fencing,
    /// The language that the block's fence names.
    pub tag: Option<Language>,
    /// The block's fence says that it is a diff.
    pub is_diff: bool,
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

/// Every fenced block, and between those every run of lines that are not prose, in order.
pub fn split_into_blocks(reply: &str) -> Vec<ReplyBlock> {
    let is_blockquote = reply.lines().any(|line| line.starts_with("> ```"));
    let mut splitter = BlockSplitter::default();
    for mut line in reply.lines() {
        if is_blockquote {
            line = without_quote_mark(line);
        }
        splitter.add_line(without_wrappers(line));
    }
    splitter.end_block(Fencing::LeftOpen);
    splitter.blocks
}

/// Gathers a reply's lines into blocks.
#[derive(Default)]
struct BlockSplitter<'a> {
    /// The blocks that have ended.
    blocks: Vec<ReplyBlock>,
    /// The lines since the last fence.
    lines: Vec<&'a str>,
    /// The fence that opened those lines, if they are in a fenced block.
    opening: Option<Fence<'a>>,
    /// The lines end inside a string in triple quotes.
    in_docstring: bool,
}

impl<'a> BlockSplitter<'a> {
    fn add_line(&mut self, line: &'a str) {
        match (self.fence_on(line), self.opening) {
            (Some(fence), None) => self.open(fence),
            (Some(fence), Some(opening)) if fence.closes(&opening) => self.close(fence),
            (Some(fence), Some(opening)) if fence.interrupts(&opening) => self.open(fence),
            _ => self.add_text(line),
        }
    }

    /// The fence on a line, unless it is indented inside a docstring, where it marks an example.
    fn fence_on(&self, line: &'a str) -> Option<Fence<'a>> {
        let fence = Fence::on(line)?;
        let margin = self.opening.map_or(0, |opening| opening.indent);
        if self.in_docstring && fence.indent > margin { None } else { Some(fence) }
    }

    fn add_text(&mut self, line: &'a str) {
        let quotes: usize = TRIPLE_QUOTES.iter().map(|quotes| line.matches(quotes).count()).sum();
        if quotes % 2 == 1 {
            self.in_docstring = !self.in_docstring;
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
        self.in_docstring = false;
        if let Some(opening) = self.opening.take() {
            self.blocks.push(ReplyBlock {
                text: dedent(&lines),
                fencing,
                tag: opening.tag(),
                is_diff: opening.opens_a_diff(),
            });
            return;
        }
        for run in runs_of_code(&lines) {
            self.blocks.push(ReplyBlock {
                text: dedent(&run),
                fencing: Fencing::Unfenced,
                tag: None,
                is_diff: false,
            });
        }
    }
}

/// A line without the `>` that makes it part of a Markdown quotation.
fn without_quote_mark(line: &str) -> &str {
    line.strip_prefix("> ").or(line.strip_prefix('>')).unwrap_or(line)
}

fn without_wrappers(mut line: &str) -> &str {
    for (opening, closing) in WRAPPERS {
        line = line.trim_start_matches(opening).trim_end_matches(closing);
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

    /// Checks the blocks that are not blank.
    #[track_caller]
    fn assert_blocks(reply: &str, wanted: &[(Fencing, &str)]) {
        let blocks = split_into_blocks(reply);
        let mut found: Vec<_> = blocks.iter().map(|block| (block.fencing, &*block.text)).collect();
        found.retain(|(_, text)| !text.trim().is_empty());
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
