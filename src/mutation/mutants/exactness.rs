//! Whether a reference decides by exact arithmetic, so that a tie is the same for every correct solver.
//!
//! Sums and products of short binary fractions are exact. A quotient or a square root may be rounded,
//! which does no harm if it only goes into the result, and never into a decision.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{self, NodeKind, kind, parts, symbols, text};

/// What the C library works out, where no change in the way of rounding shows an error.
const FROM_THE_LIBRARY: &str = "cbrt pow powf powi exp exp2 expm1 log log2 log10 log1p ln hypot dist \
    recip sin cos tan asin acos atan atan2 sinh cosh tanh radians degrees to_radians to_degrees mean \
    fmean average stdev variance norm pi PI M_PI";
/// The functions whose result moves only a little when their arguments do.
const CONTINUOUS: &str = "sqrt abs fabs min max fmin fmax sum sorted list tuple float Some Ok";

/// Where a rounded value goes.
enum Use<'t> {
    Decision,
    /// Into these variables, or into the result of the function of this name.
    Names(Node<'t>),
}

/// Whether nothing that may be rounded is ever compared, cut off or passed on. `nodes` are the live ones.
pub fn decides_exactly(nodes: &[Node], source: &str) -> bool {
    if nodes.iter().any(|&node| is_from_the_library(node, source)) {
        return false;
    }
    let mut pending: Vec<Node> = nodes.iter().copied().filter(|&it| rounds(it, source)).collect();
    let mut rounded_names = BTreeSet::new();
    while let Some(node) = pending.pop() {
        let Use::Names(holder) = use_of(node, source) else { return false };
        for name in syntax::live_nodes(holder, source) {
            let name = text(name, source);
            if rounded_names.insert(name) {
                pending.extend(
                    nodes.iter().filter(|it| it.child_count() == 0 && text(**it, source) == name),
                );
            }
        }
    }
    true
}

fn is_from_the_library(node: Node, source: &str) -> bool {
    if has_symbol(node, &["**", "**="]) {
        return !syntax::value(node).is_some_and(|power| matches!(text(power, source), "2" | "3"));
    }
    parts(node).is_empty() && is_among(text(node, source), FROM_THE_LIBRARY)
}

fn rounds(node: Node, source: &str) -> bool {
    has_symbol(node, &["/", "/="]) || (parts(node).is_empty() && text(node, source) == "sqrt")
}

/// Follows a value out through the expressions that hold it. Any doubt counts as a decision.
fn use_of<'t>(value: Node<'t>, source: &str) -> Use<'t> {
    let mut inner = value;
    let mut outer = Some(value);
    while let Some(node) = outer {
        let holder = match kind(node) {
            NodeKind::Assignment => syntax::target(node),
            NodeKind::Function => syntax::defined_name(node),
            _ if decides_by(node, inner, source) => None,
            _ => {
                (inner, outer) = (node, node.parent());
                continue;
            }
        };
        return holder.map_or(Use::Decision, Use::Names);
    }
    Use::Decision
}

/// Whether a node's value, or what it does, can jump when its part `inner` moves a little.
fn decides_by(node: Node, inner: Node, source: &str) -> bool {
    match kind(node) {
        NodeKind::Branch => {
            syntax::condition(node).is_some_and(|it| inner.byte_range().contains(&it.start_byte()))
        }
        NodeKind::Loop => syntax::value(node) == Some(inner),
        NodeKind::Call => {
            let function = parts(node).first().map_or("", |&it| text(it, source));
            !is_among(function.rsplit(['.', ':']).next().unwrap_or_default(), CONTINUOUS)
        }
        _ => {
            syntax::is_comparison(node)
                || has_symbol(node, &["%", "//"])
                || node.kind().contains("cast")
        }
    }
}

fn has_symbol(node: Node, wanted: &[&str]) -> bool {
    symbols(node).iter().any(|symbol| wanted.contains(&symbol.kind()))
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

#[cfg(test)]
mod tests {
    use crate::code::{Code, Language};
    use crate::mutation::mutants::clues;

    #[test]
    fn a_quotient_is_harmless_until_it_is_compared() {
        for (body, is_exact) in [
            ("return 0.0 if x >= 50 else x * 7 / 100", true),
            (
                "d = x**2 - 4\n if d < 0: return []\n r = math.sqrt(d)\n return sorted([r / 2, -r])",
                true,
            ),
            ("m = x / 3\n n = m + 1\n return n >= 90", false),
            ("x /= 3\n if x: return 1", false),
            ("return math.ceil(x / 0.5)", false),
            ("return half(x) > 1\ndef half(x): return x / 2", false),
            ("return math.cos(x)", false),
            ("return x ** 0.5", false),
        ] {
            let code = Code::new(Language::Python, format!("def solve(x):\n {body}\n").as_bytes());
            assert_eq!(clues(&code).has_exact_arithmetic, is_exact, "{body}");
        }
        for (body, is_exact) in [("x < 1 ? x / 3 : 0", true), ("(int)(x / 3)", false)] {
            let code = Code::new(
                Language::C,
                format!("double solve(double x) {{ return {body}; }}").as_bytes(),
            );
            assert_eq!(clues(&code).has_exact_arithmetic, is_exact, "{body}");
        }
    }
}
