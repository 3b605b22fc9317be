//! The slips that can be made at each kind of node.
//!
//! Some of the mutation operators already write as a person does. The others are done again here, with
//! care for brackets and lines, and with the mistakes that only a reader needs to find plausible.

use std::ops::Range;

use tree_sitter::Node;

use super::habits;
use super::shapes::{
    Operation, all_nodes, is_atom, is_literal, is_subscript, needs_no_brackets, test_of,
    unbracketed, whole_lines,
};
use crate::code::{Code, Language};
use crate::language;
use crate::mutation::mutants::confusions::similar_functions;
use crate::mutation::mutants::edit::{Edit, Replacement};
use crate::mutation::mutants::literals::{NumberLiteral, plain_string};
use crate::mutation::mutants::operators;
use crate::mutation::mutants::syntax::{self, CallParts, NodeKind, kind, parts};

/// The mutation operators whose edits are slips as they stand.
const NATURAL_OPERATORS: [&str; 6] = [
    "wrong operator",
    "wrong variable",
    "wrong function",
    "swapped values",
    "swapped statements",
    "off by one",
];
/// The most that a person forgets at once: characters of an expression, and lines of a statement.
const MOST_CHARACTERS_DROPPED: usize = 40;
const MOST_LINES_DROPPED: usize = 3;
/// The functions that give a value of the same sort as their operand, and so can be forgotten.
const FORGETTABLE: &str = "abs fabs llabs sqrt int float round ceil floor trunc sorted reversed rev \
    set min max fmin fmax lower upper strip lstrip rstrip trim swapcase replace to_lowercase \
    to_uppercase to_ascii_lowercase to_ascii_uppercase tolower toupper radians degrees to_radians \
    to_degrees filter skip take clamp";

/// Every slip that can be made in the reference, whose tree is `root`. Some still leave a trace.
pub fn edits(root: Node, reference: &Code) -> Vec<Edit> {
    let source = reference.source();
    let Some(dialect) = language::of(reference.language).dialect() else { return Vec::new() };
    let nodes = syntax::live_nodes(root, source);
    let mut edits = operators::edits(&nodes, source, &dialect, &[]);
    edits.retain(|edit| NATURAL_OPERATORS.contains(&edit.operator));
    let is_python = reference.language == Language::Python;
    let mut writer = SlipWriter { source, is_python, edits };
    for &node in &nodes {
        writer.visit(node);
    }
    for size in nodes.iter().filter(|&&node| sizes_raw_memory(node, source)) {
        writer.edits.retain(|edit| !size.byte_range().contains(&edit.start()));
    }
    habits::keep_to(&mut writer.edits, &nodes, source);
    writer.edits
}

/// Whether a node says how much memory C code has, so that a slip in it would reach stray memory.
fn sizes_raw_memory(node: Node, source: &str) -> bool {
    const SIZED: [&str; 7] =
        ["malloc", "calloc", "realloc", "memcpy", "memmove", "memset", "qsort"];
    node.kind() == "array_declarator"
        || node.kind() == "argument_list"
            && node
                .parent()
                .and_then(CallParts::of)
                .is_some_and(|call| SIZED.contains(&syntax::text(call.name, source)))
}

/// Collects the slips of one source.
struct SlipWriter<'a> {
    source: &'a str,
    is_python: bool,
    edits: Vec<Edit>,
}

impl<'a> SlipWriter<'a> {
    fn visit(&mut self, node: Node) {
        match kind(node) {
            NodeKind::Block => {
                self.drop_statements(node);
                self.indent_returns(node);
            }
            NodeKind::Binary => self.change_operation(node),
            NodeKind::Unary if self.text(node).starts_with(['*', '&']) => {}
            NodeKind::Unary => {
                for operand in parts(node) {
                    self.keep_only("dropped sign", node, operand);
                }
            }
            NodeKind::Call => self.change_call(node),
            NodeKind::Branch => self.negate_test(node),
            NodeKind::Number => self.use_near_numbers(node),
            NodeKind::String => self.drop_characters(node),
            NodeKind::Boolean => self.use_counterpart("wrong constant", node),
            // In C and C++ nothing checks an index, so the result would be whatever lay in memory.
            _ if node.kind() == "subscript_expression" => {}
            _ if is_subscript(node) => self.change_subscript(node),
            _ if syntax::is_jump(node) || node.kind().ends_with("_expression") => {
                self.use_counterpart("wrong jump", node);
            }
            _ if node.kind() == "if_clause" => self.drop_with_what_precedes("dropped guard", node),
            _ => {}
        }
    }

    /// Removes each short statement that is there for its effect, with its lines.
    fn drop_statements(&mut self, block: Node) {
        for statement in parts(block) {
            let nodes = all_nodes(statement);
            let is_too_much = self.text(statement).lines().count() > MOST_LINES_DROPPED
                || parts(block).len() == 1
                || nodes.iter().any(|it| kind(*it) == NodeKind::Loop || it.kind() == "else_clause");
            let can_be_missed = syntax::is_update(statement) || syntax::is_jump(statement);
            if can_be_missed
                && !is_too_much
                && !syntax::is_idle(statement, self.source)
                && let Some(lines) = whole_lines(statement.byte_range(), self.source)
            {
                let is_guard = self.text(statement).starts_with("if")
                    && nodes.iter().any(|&it| kind(it) == NodeKind::Branch);
                self.add(if is_guard { "dropped guard" } else { "dropped statement" }, lines, "");
            }
        }
    }

    /// Moves a Python `return` into the loop that is just before it.
    fn indent_returns(&mut self, block: Node) {
        for pair in parts(block).windows(2) {
            let [loop_, statement] = [pair[0], pair[1]];
            let Some(body) = loop_.child_by_field_name("body") else { continue };
            if self.is_python
                && kind(loop_) == NodeKind::Loop
                && kind(statement) == NodeKind::Return
                && body.end_byte() == loop_.end_byte()
                && body.start_position().row > loop_.start_position().row
                && !self.text(statement).contains('\n')
            {
                let indent = &self.source[body.start_byte() - body.start_position().column..];
                let indent = &indent[..body.start_position().column];
                let gap = loop_.end_byte()..statement.start_byte();
                self.add("wrong indentation", gap, &format!("\n{indent}"));
            }
        }
    }

    fn change_operation(&mut self, node: Node) {
        let Some(operation) = Operation::of(node, self.source) else { return };
        let Operation { left, symbol, right } = operation;
        let gap = left.end_byte()..right.start_byte();
        let spaced_symbol = &self.source[gap.clone()];
        match symbol {
            "in" => self.add("wrong operator", gap, " not in "),
            "not in" => self.add("wrong operator", gap, " in "),
            "/" if self.is_python && !is_literal(left) => {
                self.add("wrong operator", gap, &spaced_symbol.replace('/', "//"));
            }
            _ => {}
        }
        if syntax::is_comparison(node) {
            self.shift_length(right);
            return;
        }
        self.drop_term(node, right, left);
        // Nobody forgets what is being divided, or taken from.
        if matches!(symbol, "+" | "*" | "and" | "or" | "&&" | "||") {
            self.drop_term(node, left, right);
        }
        let order_matters =
            matches!(symbol, "-" | "/" | "//" | "%") || symbol == "+" && self.is_python;
        if order_matters
            && [left, right].iter().all(|&it| is_atom(it) && kind(it) != NodeKind::Number)
        {
            let swapped = format!("{}{spaced_symbol}{}", self.text(right), self.text(left));
            self.add("swapped values", node.byte_range(), &swapped);
        }
        for operand in [left, right] {
            let inner = unbracketed(operand);
            if inner != operand && kind(inner) == NodeKind::Binary && !syntax::is_comparison(inner)
            {
                self.add("dropped brackets", operand.byte_range(), self.text(inner));
            }
        }
    }

    /// Forgets one operand, if it is one short term and what is left is more than a constant.
    fn drop_term(&mut self, node: Node, dropped: Node, kept: Node) {
        let symbol = Operation::of(node, self.source).map(|it| it.symbol);
        let is_one_term = Operation::of(dropped, self.source).map(|it| it.symbol) != symbol;
        if is_one_term
            && self.text(dropped).len() <= MOST_CHARACTERS_DROPPED
            && all_nodes(kept).iter().any(|it| it.kind() == "identifier")
        {
            self.keep_only("dropped term", node, kept);
        }
    }

    fn change_call(&mut self, node: Node) {
        let Some(call) = CallParts::of(node) else { return };
        let name = self.text(call.name);
        for other in similar_functions(name) {
            self.add("wrong function", call.name.byte_range(), other);
        }
        if FORGETTABLE.split_whitespace().any(|it| it == name) {
            let mut operands = call.arguments.clone();
            operands.splice(..0, call.receiver.filter(|&it| self.text(it) != "math"));
            operands.truncate(if name.ends_with("min") || name.ends_with("max") { 2 } else { 1 });
            for operand in operands {
                if !is_literal(operand) {
                    self.keep_only("dropped call", node, operand);
                }
            }
        }
        // Python's last argument is often an option, such as a step or `reverse=True`.
        if self.is_python
            && let [.., _, last] = call.arguments[..]
            && (last.kind() == "keyword_argument" || is_literal(last))
        {
            self.drop_with_what_precedes("dropped argument", last);
        }
        if let ("range", [start, end]) = (name, &call.arguments[..]) {
            self.add("dropped argument", start.start_byte()..end.start_byte(), "");
        }
        if node.parent().is_some_and(|parent| kind(parent) == NodeKind::Assignment) {
            self.shift_length(node);
        }
    }

    /// Takes one from a length, as if it were the last index.
    fn shift_length(&mut self, node: Node) {
        let name = CallParts::of(node).map(|call| self.text(call.name));
        if matches!(name, Some("len" | "size" | "length" | "strlen")) {
            self.add("off by one", node.byte_range(), &format!("{} - 1", self.text(node)));
        }
    }

    /// Moves an index or the end of a slice by one, or forgets the slice.
    fn change_subscript(&mut self, node: Node) {
        let [container, index] = parts(node)[..] else { return };
        let mut ends = vec![index];
        if index.kind() == "slice" {
            ends = parts(index);
            self.keep_only("dropped slice", node, container);
        }
        for end in ends {
            if end.kind() == "identifier" {
                for sign in ["+", "-"] {
                    self.add(
                        "off by one",
                        end.byte_range(),
                        &format!("{} {sign} 1", self.text(end)),
                    );
                }
            }
        }
    }

    fn negate_test(&mut self, branch: Node) {
        let Some(test) = test_of(branch).map(unbracketed) else { return };
        if is_atom(test) {
            let not = if self.is_python { "not " } else { "!" };
            self.add("negated test", test.byte_range(), &format!("{not}{}", self.text(test)));
        }
    }

    fn use_near_numbers(&mut self, node: Node) {
        let Some(number) = NumberLiteral::parse(self.text(node)) else { return };
        let is_negated = node.parent().is_some_and(|parent| kind(parent) == NodeKind::Unary);
        for other in number.near_spellings() {
            // `-0` and `--1` are no numbers that people write, and nor is 1e9 in full.
            let is_odd = is_negated && (other == "0" || other.starts_with('-'));
            if !is_odd && other.len() <= self.text(node).len() + 2 {
                self.add("wrong constant", node.byte_range(), &other);
            }
        }
    }

    /// Forgets the first or the last character of a short string, such as a list of vowels.
    fn drop_characters(&mut self, node: Node) {
        let Some(content) = plain_string(self.text(node)) else { return };
        let is_plain = content.len() + 2 == self.text(node).len() && content.is_ascii();
        if is_plain && (1..=MOST_CHARACTERS_DROPPED).contains(&content.len()) {
            for place in [node.start_byte() + 1, node.end_byte() - 2] {
                self.add("wrong constant", place..place + 1, "");
            }
        }
    }

    /// Writes `false` for `true`, `continue` for `break`, or the other way round.
    fn use_counterpart(&mut self, operator: &'static str, node: Node) {
        let word = self.text(node).trim_end_matches(';');
        for [one, other] in [["True", "False"], ["true", "false"], ["break", "continue"]] {
            if word == one || word == other {
                let range = node.start_byte()..node.start_byte() + word.len();
                self.add(operator, range, if word == one { other } else { one });
            }
        }
    }

    /// Replaces an expression with one of its parts, which gets just the brackets that it needs.
    fn keep_only(&mut self, operator: &'static str, node: Node, part: Node) {
        let content = unbracketed(part);
        let mut place = node;
        if let Some(brackets) = node.parent()
            && syntax::is_bracketed(brackets)
            && brackets.parent().and_then(test_of) != Some(brackets)
            && !self.text(brackets).contains('\n')
        {
            place = brackets;
        }
        let stood_bare = kind(node) != NodeKind::Call && place == node && content == part;
        let mut text = self.text(content).to_owned();
        if !stood_bare && !needs_no_brackets(content, place, self.source) {
            text = format!("({text})");
        } else if self.source[..place.start_byte()].ends_with(char::is_alphanumeric) {
            // As in `return(a + b)`.
            text = format!(" {text}");
        }
        self.add(operator, place.byte_range(), &text);
    }

    /// Removes a node, with the comma or the space between it and the one before.
    fn drop_with_what_precedes(&mut self, operator: &'static str, node: Node) {
        if let Some(previous) = node.prev_named_sibling() {
            self.add(operator, previous.end_byte()..node.end_byte(), "");
        }
    }

    fn add(&mut self, operator: &'static str, range: Range<usize>, text: &str) {
        let replacements = vec![Replacement { range, text: text.to_owned() }];
        self.edits.push(Edit { operator, replacements });
    }

    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }
}
