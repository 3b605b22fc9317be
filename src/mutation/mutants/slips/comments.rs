//! Removing a reference's comments and docstrings.
//!
//! They describe the right code. Beside a slip, one would point at it or spell out its repair, and a
//! gap where one was taken out would do the same. So they all go, wherever the slip is.

use std::ops::Range;

use tree_sitter::Node;

use super::shapes::{all_nodes, whole_lines};
use crate::code::Language;
use crate::language;
use crate::mutation::mutants::syntax::{self, NodeKind, parts};

/// What marks a comment as a legal notice, in lower case.
const NOTICES: [&str; 4] = ["copyright", "spdx-license", "licensed under", "license:"];

/// The source without comments and docstrings. A legal notice stays, and so does whatever is in
/// `prompt` too, since that is the task's own wording.
pub fn without_comments(source: &str, language: Language, prompt: &str) -> String {
    let mut text = source.to_owned();
    let Some(tree) = language::parse(language, source) else { return text };
    let mut nodes = all_nodes(tree.root_node());
    nodes.retain(|&node| is_comment(node) || language == Language::Python && is_docstring(node));
    let mut removed_from = source.len();
    for node in nodes.into_iter().rev() {
        let words = syntax::text(node, source).trim_end();
        let range = node.start_byte()..node.start_byte() + words.len();
        let is_kept = prompt.contains(words) || is_in_a_notice(node, source);
        if !is_kept && range.end <= removed_from {
            removed_from = range.start;
            remove(range, &mut text);
        }
    }
    text
}

fn is_comment(node: Node) -> bool {
    matches!(node.kind(), "comment" | "line_comment" | "block_comment")
}

/// Whether a statement is only a string, and is not all that its block has.
fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement"
        && matches!(parts(node)[..], [only] if syntax::kind(only) == NodeKind::String)
        && node.parent().is_some_and(|block| parts(block).len() > 1)
}

/// Whether a comment is at the top level, among adjoining ones of which any is a legal notice.
fn is_in_a_notice(comment: Node, source: &str) -> bool {
    if comment.parent().is_none_or(|parent| parent.parent().is_some()) {
        return false;
    }
    let mut first = comment;
    while let Some(earlier) = first.prev_named_sibling()
        && adjoin(earlier, first, source)
    {
        first = earlier;
    }
    let mut last = comment;
    while let Some(later) = last.next_named_sibling()
        && adjoin(last, later, source)
    {
        last = later;
    }
    // Comments that lead straight into code may go on to describe it, once the notice is over.
    let end = last.start_byte() + syntax::text(last, source).trim_end().len();
    if last
        .next_named_sibling()
        .is_some_and(|code| !source[end..code.start_byte()].contains("\n\n"))
    {
        first = comment;
    }
    let words = source[first.start_byte()..last.end_byte()].to_lowercase();
    NOTICES.iter().any(|mark| words.contains(mark))
}

/// Whether two nodes are comments with no blank line between them.
fn adjoin(first: Node, second: Node, source: &str) -> bool {
    let end = first.start_byte() + syntax::text(first, source).trim_end().len();
    is_comment(first) && is_comment(second) && !source[end..second.start_byte()].contains("\n\n")
}

/// Takes a comment out of the text, with the space or the lines that it leaves empty.
fn remove(comment: Range<usize>, text: &mut String) {
    if let Some(lines) = whole_lines(comment.clone(), text) {
        text.replace_range(lines, "");
        return;
    }
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let after = text[comment.end..].trim_start_matches([' ', '\t']);
    let (start, end) = (before.len(), text.len() - after.len());
    if before.is_empty() || before.ends_with('\n') {
        text.replace_range(comment.start..end, "");
    } else if after.is_empty() || after.starts_with(['\n', ')', ',', ';']) || before.ends_with('(')
    {
        text.replace_range(start..end, "");
    } else {
        text.replace_range(start..end, " ");
    }
}
