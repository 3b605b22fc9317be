//! What slips need to know of a source's shape, beyond the kinds of node in `syntax.rs`.

use std::ops::Range;

use tree_sitter::Node;

use crate::mutation::mutants::syntax::{self, NodeKind, kind, parts};

/// Two operands and their operator, in an expression or an assignment.
pub struct Operation<'t> {
    pub left: Node<'t>,
    pub symbol: &'t str,
    pub right: Node<'t>,
}

impl<'t> Operation<'t> {
    pub fn of(node: Node<'t>, source: &'t str) -> Option<Operation<'t>> {
        if !matches!(kind(node), NodeKind::Binary | NodeKind::Assignment | NodeKind::Range) {
            return None;
        }
        let [left, right] = parts(node)[..] else { return None };
        Some(Operation { left, symbol: source[left.end_byte()..right.start_byte()].trim(), right })
    }

    /// How tightly the operator binds, if it is arithmetic. More is tighter.
    pub fn strength(&self) -> Option<u8> {
        match self.symbol {
            "+" | "-" => Some(1),
            "*" | "/" | "//" | "%" => Some(2),
            "**" => Some(3),
            _ => None,
        }
    }
}

/// Every named node under `top`, live or not, with parents first.
pub fn all_nodes(top: Node) -> Vec<Node> {
    let mut all = Vec::new();
    let mut pending = vec![top];
    while let Some(node) = pending.pop() {
        all.push(node);
        let children: Vec<Node> = node.named_children(&mut node.walk()).collect();
        pending.extend(children.into_iter().rev());
    }
    all
}

/// The expression inside a node's round brackets, or else the node.
pub fn unbracketed(node: Node) -> Node {
    match parts(node)[..] {
        [inner] if syntax::is_bracketed(node) => unbracketed(inner),
        _ => node,
    }
}

pub fn is_literal(node: Node) -> bool {
    match parts(node)[..] {
        [operand] if kind(node) == NodeKind::Unary => kind(operand) == NodeKind::Number,
        _ => {
            matches!(kind(node), NodeKind::Number | NodeKind::String | NodeKind::Boolean)
                || matches!(node.kind(), "char_literal" | "none")
        }
    }
}

pub fn is_subscript(node: Node) -> bool {
    matches!(node.kind(), "subscript" | "index_expression" | "subscript_expression")
}

/// Whether an expression holds together beside any operator: a name, a literal, a call or the like.
pub fn is_atom(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "attribute" | "field_expression" | "list")
        || kind(node) == NodeKind::Call
        || is_subscript(node)
        || syntax::is_bracketed(node)
        || is_literal(node) && kind(node) != NodeKind::Unary
}

/// The test of an `if` or a `while`.
pub fn test_of(node: Node) -> Option<Node> {
    if kind(node) == NodeKind::Branch || node.kind().starts_with("while_") {
        return syntax::condition(node);
    }
    None
}

/// Whether nobody would put brackets around `content` if it stood where `place` does.
pub fn needs_no_brackets(content: Node, place: Node, source: &str) -> bool {
    let Some(context) = place.parent() else { return true };
    if is_atom(content) {
        return true;
    }
    let holds_a_whole_value = matches!(
        kind(context),
        NodeKind::Return | NodeKind::Assignment | NodeKind::Block | NodeKind::Sequence
    ) || matches!(
        context.kind(),
        "argument_list" | "arguments" | "expression_statement" | "slice"
    ) || syntax::is_bracketed(context)
        || test_of(context) == Some(place)
        || is_subscript(context) && parts(context).first() != Some(&place);
    if holds_a_whole_value {
        return true;
    }
    let Some(inner) = Operation::of(content, source).and_then(|it| it.strength()) else {
        return false;
    };
    let Some(outer) = Operation::of(context, source) else { return false };
    match outer.strength() {
        Some(strength) => inner > strength || inner == strength && outer.left == place,
        None => syntax::is_comparison(context),
    }
}

/// The lines that a range fills, with their line ends. There are none if it shares a line with more.
///
/// They include a blank line that follows, if that would be left after another or at a block's start.
pub fn whole_lines(range: Range<usize>, source: &str) -> Option<Range<usize>> {
    let start = source[..range.start].rfind('\n').map_or(0, |place| place + 1);
    let mut end = end_of_line(range.end, source);
    if !source[start..range.start].trim().is_empty() || !source[range.end..end].trim().is_empty() {
        return None;
    }
    let before = source[..start].lines().next_back().unwrap_or_default().trim();
    let next_end = end_of_line(end, source);
    if (before.is_empty() || before.ends_with([':', '{']))
        && source[end..next_end].trim().is_empty()
    {
        end = next_end;
    }
    Some(start..end)
}

/// The offset just after the end of the line that `offset` is in.
fn end_of_line(offset: usize, source: &str) -> usize {
    source[offset..].find('\n').map_or(source.len(), |place| offset + place + 1)
}
