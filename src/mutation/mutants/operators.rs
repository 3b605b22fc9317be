//! The mutation operators: the mistakes that can be made at each kind of node.

use tree_sitter::Node;

use super::confusions::{other_functions, other_operators};
use super::edit::{Edit, Replacement};
use super::literals::NumberLiteral;
use super::syntax::{self, CallParts, NodeKind, kind};
use super::variables::Variables;
use crate::language::dialect::Dialect;

/// A bound that is put on a value by mistake.
#[derive(Clone, Copy)]
enum Clamp {
    AtLeast(i32),
    AtMost(i32),
}

/// The bounds that are put on an argument, on its way in.
const PARAMETER_CLAMPS: [Clamp; 4] =
    [Clamp::AtLeast(0), Clamp::AtLeast(1), Clamp::AtMost(1), Clamp::AtMost(10)];
/// The bounds that are put on a value that is assigned or returned.
const VALUE_CLAMPS: [Clamp; 3] = [Clamp::AtLeast(0), Clamp::AtMost(4), Clamp::AtMost(100)];
/// The functions whose arguments can be swapped to no effect.
const SYMMETRIC_FUNCTIONS: [&str; 5] = ["min", "max", "fmin", "fmax", "hypot"];

/// Every mistake that can be made at these nodes. `strings` are the source's string literals.
pub fn edits(nodes: &[Node], source: &str, dialect: &Dialect, strings: &[&str]) -> Vec<Edit> {
    let mut mutator = Mutator { source, dialect, strings, edits: Vec::new() };
    for &node in nodes {
        mutator.visit(node);
    }
    mutator.edits
}

/// Collects the edits of one source.
struct Mutator<'a> {
    source: &'a str,
    dialect: &'a Dialect,
    strings: &'a [&'a str],
    edits: Vec<Edit>,
}

impl<'a> Mutator<'a> {
    fn visit(&mut self, node: Node) {
        match kind(node) {
            NodeKind::Function => {
                let variables = Variables::of(node, self.source);
                self.use_wrong_variables(&variables);
                self.clamp_parameters(&variables);
            }
            NodeKind::Block => {
                let mut statements = syntax::parts(node);
                statements.retain(|&statement| !syntax::is_idle(statement, self.source));
                self.drop_statements(&statements);
                self.swap_statements(&statements);
            }
            NodeKind::Binary => {
                self.use_wrong_operators(node);
                if !syntax::is_comparison(node) {
                    self.keep_one_operand("dropped term", node);
                }
            }
            // `*` and `&` work on pointers, and are no signs.
            NodeKind::Unary if self.text(node).starts_with(['*', '&']) => {}
            NodeKind::Unary => self.keep_one_operand("dropped sign", node),
            NodeKind::Assignment => {
                self.use_wrong_operators(node);
                if let Some(value) = syntax::value(node) {
                    self.clamp_values(&[value]);
                }
            }
            NodeKind::Step => self.use_wrong_operators(node),
            NodeKind::Range => {
                self.use_wrong_operators(node);
                self.shift_by_one(&syntax::parts(node));
            }
            NodeKind::Call => self.mutate_call(node),
            // The left side of `a, b = ...` holds no values.
            NodeKind::Sequence if node.parent().and_then(syntax::target) == Some(node) => {}
            NodeKind::Sequence => {
                let values = syntax::parts(node);
                self.swap_neighbours("swapped values", &values);
                self.clamp_values(&values);
            }
            NodeKind::Branch => self.drop_guard(node),
            NodeKind::Return => self.clamp_values(&syntax::parts(node)),
            NodeKind::Number => self.use_wrong_numbers(node),
            NodeKind::String => self.use_wrong_strings(node),
            NodeKind::Boolean => self.flip_boolean(node),
            NodeKind::Loop | NodeKind::Declaration | NodeKind::Other => {}
        }
    }

    fn use_wrong_operators(&mut self, node: Node) {
        for symbol in syntax::symbols(node) {
            for other in other_operators(symbol.kind()) {
                self.replace("wrong operator", symbol, other);
            }
        }
    }

    /// Replaces an operation with each of its operands in turn.
    fn keep_one_operand(&mut self, operator: &'static str, operation: Node) {
        for operand in syntax::parts(operation) {
            self.replace(operator, operation, self.text(operand));
        }
    }

    fn use_wrong_variables(&mut self, variables: &Variables) {
        for &read in &variables.reads {
            for other in variables.mistaken_for(read) {
                self.replace("wrong variable", read, other);
            }
        }
    }

    /// Clamps every read of a parameter alike, as if the argument were clamped once, on its way in.
    fn clamp_parameters(&mut self, variables: &Variables) {
        for parameter in variables.unchanged_parameters() {
            let mut reads = variables.reads.clone();
            reads.retain(|&read| self.text(read) == parameter);
            if reads.is_empty() {
                continue;
            }
            for clamped in self.clamped(parameter, &PARAMETER_CLAMPS) {
                let replacements = reads.iter().map(|&read| replacement(read, &clamped)).collect();
                self.edits.push(Edit { operator: "stray abs or clamp", replacements });
            }
        }
    }

    /// Clamps each value that is computed. Literals are left to the other operators.
    fn clamp_values(&mut self, values: &[Node]) {
        for &value in values {
            let is_literal = matches!(
                kind(value),
                NodeKind::Number | NodeKind::String | NodeKind::Boolean | NodeKind::Sequence
            );
            if is_literal {
                continue;
            }
            for clamped in self.clamped(self.text(value), &VALUE_CLAMPS) {
                self.replace("stray abs or clamp", value, &clamped);
            }
        }
    }

    /// The source text for the absolute value of `value`, and then for it under each clamp.
    fn clamped(&self, value: &str, clamps: &[Clamp]) -> Vec<String> {
        let Dialect { call, clamps: [abs, min, max], any_number, .. } = *self.dialect;
        let mut texts = vec![call(abs, value, "")];
        for clamp in clamps {
            texts.push(match clamp {
                Clamp::AtLeast(bound) => call(max, value, &format!("{bound}{any_number}")),
                Clamp::AtMost(bound) => call(min, value, &format!("{bound}{any_number}")),
            });
        }
        texts
    }

    fn drop_statements(&mut self, statements: &[Node]) {
        for &statement in statements {
            if syntax::is_update(statement) || syntax::is_jump(statement) {
                self.replace("dropped statement", statement, self.dialect.nothing);
            }
        }
    }

    /// Swaps each update with an update or a declaration that is next to it.
    fn swap_statements(&mut self, statements: &[Node]) {
        for pair in statements.windows(2) {
            let updates = pair.iter().filter(|&&it| syntax::is_update(it)).count();
            let declarations = pair.iter().filter(|&&it| syntax::is_declaration(it)).count();
            if updates > 0 && updates + declarations == 2 {
                self.swap_neighbours("swapped statements", pair);
            }
        }
    }

    /// Makes the test of a branch always true, and always false.
    fn drop_guard(&mut self, branch: Node) {
        let Some(test) = syntax::condition(branch) else { return };
        for truth in self.dialect.truth {
            let constant =
                if syntax::is_bracketed(test) { format!("({truth})") } else { truth.to_owned() };
            self.replace("dropped guard", test, &constant);
        }
    }

    fn mutate_call(&mut self, node: Node) {
        let Some(call) = CallParts::of(node) else { return };
        let name = self.text(call.name);
        if name == "range" {
            self.shift_by_one(&call.arguments[..call.arguments.len().min(2)]);
            return;
        }
        for other in other_functions(name) {
            // Python's `round` is a builtin, while its kin are in `math`.
            let is_builtin = other == "round" && call.is_attribute();
            let replaced = if is_builtin { call.function } else { call.name };
            self.replace("wrong function", replaced, other);
        }
        self.drop_call(node, &call);
        if !SYMMETRIC_FUNCTIONS.contains(&name) {
            self.swap_neighbours("swapped values", &call.arguments);
        }
    }

    /// Replaces a call with each of its operands, or only with the first if it has more than two.
    fn drop_call(&mut self, node: Node, call: &CallParts) {
        let mut operands = call.arguments.clone();
        if let Some(receiver) = call.receiver
            && self.text(receiver) != "math"
        {
            operands.insert(0, receiver);
        }
        if operands.len() > 2 {
            operands.truncate(1);
        }
        for operand in operands {
            let text = self.text(operand);
            let kept = match kind(operand) {
                NodeKind::Binary | NodeKind::Unary | NodeKind::Branch => format!("({text})"),
                _ => text.to_owned(),
            };
            self.replace("dropped call", node, &kept);
        }
    }

    /// Moves each end of a range up by one, and down by one.
    fn shift_by_one(&mut self, ends: &[Node]) {
        for &end in ends {
            for sign in ["+", "-"] {
                self.replace("off by one", end, &format!("{} {sign} 1", self.text(end)));
            }
        }
    }

    fn use_wrong_numbers(&mut self, node: Node) {
        let Some(number) = NumberLiteral::parse(self.text(node)) else { return };
        let is_compared = node.parent().is_some_and(syntax::is_comparison);
        for other in number.wrong_spellings(is_compared) {
            self.replace("wrong constant", node, &other);
        }
    }

    /// Replaces a string with two of the source's other strings, and with an empty one.
    fn use_wrong_strings(&mut self, node: Node) {
        let own = self.text(node);
        for other in self.strings.iter().filter(|&&other| other != own).take(2) {
            self.replace("wrong constant", node, other);
        }
        self.replace("wrong constant", node, "\"\"");
    }

    fn flip_boolean(&mut self, node: Node) {
        let [true_word, false_word] = self.dialect.truth;
        let is_true = self.text(node).eq_ignore_ascii_case("true");
        self.replace("wrong constant", node, if is_true { false_word } else { true_word });
    }

    /// Adds an edit for each two neighbours among `nodes`, in which they change places.
    fn swap_neighbours(&mut self, operator: &'static str, nodes: &[Node]) {
        for pair in nodes.windows(2) {
            let replacements = vec![
                replacement(pair[0], self.text(pair[1])),
                replacement(pair[1], self.text(pair[0])),
            ];
            self.edits.push(Edit { operator, replacements });
        }
    }

    /// Adds an edit that writes `text` in the place of `node`.
    fn replace(&mut self, operator: &'static str, node: Node, text: &str) {
        self.edits.push(Edit { operator, replacements: vec![replacement(node, text)] });
    }

    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }
}

fn replacement(node: Node, text: &str) -> Replacement {
    Replacement { range: node.byte_range(), text: text.to_owned() }
}
