//! Making slips keep to the habits of the reference's author: its spacing, and its use of each name.

use std::collections::HashSet;

use tree_sitter::Node;

use super::shapes::{Operation, is_subscript};
use crate::mutation::mutants::edit::Edit;
use crate::mutation::mutants::syntax::{self, CallParts, NodeKind, kind, parts, text};

/// Respaces the edits as the source is spaced, and drops those that take a collection for one value.
pub fn keep_to(edits: &mut Vec<Edit>, nodes: &[Node], source: &str) {
    let collections = collections(nodes, source);
    edits.retain(|edit| {
        let change = &edit.replacements[0];
        let [old, new] = [&source[change.range.clone()], &change.text];
        edit.operator != "wrong variable" || collections.contains(old) == collections.contains(new)
    });
    for edit in edits {
        if edit.operator == "off by one" && !spaces_operators(edit.start(), nodes, source) {
            let text = &mut edit.replacements[0].text;
            for (spaced, tight) in [(" + 1", "+1"), (" - 1", "-1")] {
                if let Some(start) = text.strip_suffix(spaced) {
                    *text = format!("{start}{tight}");
                }
            }
        }
    }
}

/// Whether the `+` or `-` that is nearest to this offset has spaces around it, or there is none.
fn spaces_operators(offset: usize, nodes: &[Node], source: &str) -> bool {
    let operations = nodes.iter().filter_map(|&node| Operation::of(node, source));
    let sums = operations.filter(|operation| matches!(operation.symbol, "+" | "-"));
    let nearest = sums.min_by_key(|sum| sum.left.end_byte().abs_diff(offset));
    nearest.is_none_or(|sum| sum.right.start_byte() - sum.left.end_byte() > sum.symbol.len())
}

/// The names that are indexed, looped over, measured or given a list.
fn collections<'s>(nodes: &[Node], source: &'s str) -> HashSet<&'s str> {
    let mut names = HashSet::new();
    for &node in nodes {
        let collection = match kind(node) {
            NodeKind::Loop => syntax::value(node),
            NodeKind::Call => CallParts::of(node).and_then(|call| operand_of(&call, source)),
            NodeKind::Assignment if is_given_a_collection(node, source) => syntax::target(node),
            _ if node.kind() == "for_in_clause" => syntax::value(node),
            _ if is_subscript(node) => parts(node).first().copied(),
            _ => None,
        };
        names.extend(collection.map(|it| text(it, source).trim_start_matches('&')));
    }
    names
}

/// What a call works on, if the function is one for collections.
fn operand_of<'t>(call: &CallParts<'t>, source: &str) -> Option<Node<'t>> {
    const FOR_COLLECTIONS: [&str; 11] = [
        "len",
        "size",
        "sum",
        "sorted",
        "enumerate",
        "set",
        "split",
        "count",
        "append",
        "push",
        "iter",
    ];
    if !FOR_COLLECTIONS.contains(&text(call.name, source)) {
        return None;
    }
    call.receiver.or(call.arguments.first().copied())
}

fn is_given_a_collection(assignment: Node, source: &str) -> bool {
    let value = syntax::value(assignment).map_or("", |it| text(it, source));
    ["[", "{", "vec![", "list(", "sorted("].iter().any(|start| value.starts_with(start))
}
