//! Traces: things in a source that no person would write, and that would show where a slip is.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::shapes::{Operation, all_nodes, is_literal, needs_no_brackets, test_of, unbracketed};
use crate::mutation::mutants::syntax::{self, CallParts, NodeKind, kind, parts, text};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trace {
    SyntaxError,
    /// `(a) * b`
    NeedlessBrackets,
    /// `if True:`
    ConstantTest,
    /// `for (i = 0; i == n; i++)`
    BackwardLoopTest,
    /// `x * 1`, `x - x`, `n + 1 - 1`, `2 + 1`
    PointlessOperation,
    /// `max(a, a)`
    RepeatedArgument,
    /// `x if test else x`, or a function whose every `return` is the same.
    PointlessChoice,
    /// `c <= '('`, where `==` stood
    OrderedText,
    /// `list([a, b])`
    PointlessConversion,
    EmptyBlock,
    /// A blank line where a statement once was.
    StrayBlankLine,
}

/// How many traces of each kind a source has.
#[derive(Default)]
pub struct Traces(BTreeMap<Trace, usize>);

impl Traces {
    pub fn of(root: Node, source: &str) -> Traces {
        let mut counts = BTreeMap::new();
        for node in all_nodes(root) {
            for trace in traces_at(node, source) {
                *counts.entry(trace).or_default() += 1;
            }
        }
        counts.insert(Trace::SyntaxError, usize::from(root.has_error()));
        counts.insert(Trace::StrayBlankLine, stray_blank_lines(source));
        Traces(counts)
    }

    /// Whether there are more of some kind than `others` has.
    pub fn exceed(&self, others: &Traces) -> bool {
        self.0.iter().any(|(trace, count)| count > others.0.get(trace).unwrap_or(&0))
    }
}

fn traces_at(node: Node, source: &str) -> Vec<Trace> {
    let mut traces = Vec::new();
    if syntax::is_bracketed(node)
        && matches!(parts(node)[..], [inner] if needs_no_brackets(inner, node, source))
    {
        traces.push(Trace::NeedlessBrackets);
    }
    if test_of(node).is_some_and(|test| is_literal(unbracketed(test))) {
        traces.push(Trace::ConstantTest);
    }
    if kind(node) == NodeKind::Loop
        && let Some(test) = node.child_by_field_name("condition")
        && Operation::of(test, source).is_some_and(|it| matches!(it.symbol, "==" | ">" | ">="))
    {
        traces.push(Trace::BackwardLoopTest);
    }
    if let Some(operation) = Operation::of(node, source) {
        if is_pointless(&operation, source) {
            traces.push(Trace::PointlessOperation);
        }
        if matches!(operation.symbol, "<" | "<=" | ">" | ">=")
            && text(operation.right, source).ends_with(['"', '\''])
        {
            traces.push(Trace::OrderedText);
        }
    }
    if kind(node) == NodeKind::Call
        && let Some(call) = CallParts::of(node)
    {
        if repeats_an_argument(&call, source) {
            traces.push(Trace::RepeatedArgument);
        }
        if ["list([", "list(list(", "round(round(", "int(int("]
            .iter()
            .any(|start| text(node, source).starts_with(start))
        {
            traces.push(Trace::PointlessConversion);
        }
    }
    if are_all_the_same(&alternatives(node), source) {
        traces.push(Trace::PointlessChoice);
    }
    if kind(node) == NodeKind::Block && parts(node).is_empty() {
        traces.push(Trace::EmptyBlock);
    }
    traces
}

fn is_pointless(operation: &Operation, source: &str) -> bool {
    let Operation { left, symbol, right } = *operation;
    let (left_text, right_text) = (text(left, source), text(right, source));
    if is_literal(left) && is_literal(right) && !symbol.starts_with("..") {
        return true;
    }
    if left_text == right_text {
        return !matches!(symbol, "*" | "*=");
    }
    let [left_number, right_number] = [left_text, right_text].map(|it| it.parse::<f64>().ok());
    let is_idle = match symbol {
        "+" | "-" | "+=" | "-=" => {
            left_number == Some(0.0) || right_number.is_some_and(|it| it <= 0.0)
        }
        "*" | "*=" | "**" => [left_number, right_number].iter().flatten().any(|it| is_0_or_1(*it)),
        "/" | "//" | "%" | "/=" | "//=" | "%=" => {
            left_number == Some(0.0) || right_number.is_some_and(is_0_or_1)
        }
        "<" | ">=" => is_a_length(left_text) && right_number.is_some_and(|it| it <= 0.0),
        "<=" | ">" | "==" | "!=" => is_a_length(left_text) && right_text.starts_with('-'),
        _ => false,
    };
    is_idle || undoes_its_left_side(operation, source) || is_beyond_its_modulus(operation, source)
}

fn is_0_or_1(number: f64) -> bool {
    number == 0.0 || number == 1.0
}

fn is_a_length(expression: &str) -> bool {
    expression.starts_with("len(") && expression.ends_with(')')
        || [".len()", ".size()", ".length()"].iter().any(|end| expression.ends_with(end))
}

/// Whether an operation is like `n + 1 - 1`, `n + 1 + 1` or `a * b / b`.
fn undoes_its_left_side(outer: &Operation, source: &str) -> bool {
    let Some(inner) = Operation::of(outer.left, source) else { return false };
    if outer.strength().is_none() || inner.strength() != outer.strength() {
        return false;
    }
    let last = text(outer.right, source);
    let are_inverse = inner.symbol != outer.symbol && outer.symbol != "%";
    let adds_numbers = outer.strength() == Some(1)
        && kind(outer.right) == NodeKind::Number
        && [inner.left, inner.right].iter().any(|&it| kind(it) == NodeKind::Number);
    adds_numbers
        || are_inverse && text(inner.right, source) == last
        || matches!(outer.symbol, "-" | "/") && text(inner.left, source) == last
}

/// Whether a comparison is like `n % 2 == 2` or `n % 2 >= 0`, whose result is plain to see.
fn is_beyond_its_modulus(comparison: &Operation, source: &str) -> bool {
    let Some(remainder) = Operation::of(unbracketed(comparison.left), source) else { return false };
    let Ok(modulus) = text(remainder.right, source).parse::<i64>() else { return false };
    let Ok(bound) = text(comparison.right, source).parse::<i64>() else { return false };
    remainder.symbol == "%"
        && match comparison.symbol {
            "==" | "!=" => !(0..modulus).contains(&bound),
            "<" | ">=" => !(1..modulus).contains(&bound),
            "<=" | ">" => !(0..modulus - 1).contains(&bound),
            _ => false,
        }
}

fn repeats_an_argument(call: &CallParts, source: &str) -> bool {
    let mut operands = Vec::from_iter(call.receiver);
    operands.extend(&call.arguments);
    operands.windows(2).any(|pair| are_all_the_same(pair, source))
}

/// What a node chooses between: the two arms of a branch, or the `return`s of a function.
fn alternatives(node: Node) -> Vec<Node> {
    match kind(node) {
        NodeKind::Function => {
            let mut returns = all_nodes(node);
            returns.retain(|&it| kind(it) == NodeKind::Return);
            returns
        }
        NodeKind::Branch => {
            let mut arms = parts(node);
            arms.retain(|&arm| Some(arm) != syntax::condition(node));
            for arm in &mut arms {
                if arm.kind() == "else_clause" {
                    *arm = parts(*arm).pop().unwrap_or(*arm);
                }
            }
            arms
        }
        _ => Vec::new(),
    }
}

/// Whether there are several nodes, and all have the same text.
fn are_all_the_same(nodes: &[Node], source: &str) -> bool {
    nodes.len() > 1 && nodes.iter().all(|&node| text(node, source) == text(nodes[0], source))
}

/// How many blank lines follow the start of a block, or come before its closing brace.
fn stray_blank_lines(source: &str) -> usize {
    let lines: Vec<&str> = source.lines().map(str::trim).collect();
    let mut count = 0;
    for pair in lines.windows(2) {
        let opens_with_a_blank = pair[0].ends_with([':', '{']) && pair[1].is_empty();
        let closes_after_a_blank = pair[0].is_empty() && pair[1].starts_with('}');
        count += usize::from(opens_with_a_blank || closes_after_a_blank);
    }
    count
}
