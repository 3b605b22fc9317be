//! The edits that may undo a mistake, beyond those that make one.
//!
//! Most mistakes are undone by another, as `<` and `<=` are. But what was left out must be put back, and
//! what was written in place of the right thing may be far from it. So these edits reach further, and
//! take their constants and functions from the case's references.

use tree_sitter::Node;

use super::edit::{Edit, Replacement};
use super::syntax::{self, CallParts, NodeKind, kind};
use super::variables::Variables;
use crate::code::Language;

const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];
const ARITHMETIC: &[&str] = &["+", "-", "*", "/", "%"];
const PYTHON_ARITHMETIC: &[&str] = &["+", "-", "*", "/", "%", "//", "**", "^"];
const UPDATES: &[&str] = &["=", "+=", "-=", "*=", "/="];

/// How many numbers are brought in, and how many functions. Each is tried in every place.
const MOST_OF_A_KIND: usize = 16;

/// What a repair may bring into a submission.
#[derive(Default)]
pub struct Ingredients<'a> {
    numbers: Vec<&'a str>,
    /// Functions that are called on one value, as `abs` and `math.radians` are.
    functions: Vec<&'a str>,
    /// Methods that take no argument, as `lower` does.
    methods: Vec<&'a str>,
    /// The names of everything that is called.
    called: Vec<&'a str>,
}

impl<'a> Ingredients<'a> {
    /// Takes in the numbers and the calls among the nodes of a source.
    pub fn gather(&mut self, nodes: &[Node], source: &'a str) {
        for &node in nodes {
            if kind(node) == NodeKind::Number {
                add_once(&mut self.numbers, syntax::text(node, source));
            }
            let Some(call) = CallParts::of(node) else { continue };
            let name = syntax::text(call.name, source);
            add_once(&mut self.called, name);
            if call.arguments.len() == 1 {
                add_once(&mut self.functions, syntax::text(call.function, source));
            } else if call.arguments.is_empty() && call.receiver.is_some() {
                add_once(&mut self.methods, name);
            }
        }
    }
}

fn add_once<'a>(list: &mut Vec<&'a str>, text: &'a str) {
    if list.len() < MOST_OF_A_KIND && !list.contains(&text) {
        list.push(text);
    }
}

/// Every such edit at these nodes.
pub fn edits(
    nodes: &[Node],
    source: &str,
    language: Language,
    ingredients: &Ingredients,
) -> Vec<Edit> {
    let is_python = language == Language::Python;
    let mut mender = Mender { source, is_python, ingredients, edits: Vec::new() };
    for &node in nodes {
        mender.visit(node);
    }
    mender.edits
}

/// Collects the edits of one source.
struct Mender<'a> {
    source: &'a str,
    is_python: bool,
    ingredients: &'a Ingredients<'a>,
    edits: Vec<Edit>,
}

impl<'a> Mender<'a> {
    fn visit(&mut self, node: Node) {
        match kind(node) {
            NodeKind::Function => self.use_other_variables(node),
            NodeKind::Block => self.mend_statements(node),
            NodeKind::Binary => {
                self.use_other_operators(node);
                self.rearrange(node);
            }
            NodeKind::Assignment if !syntax::declares(node) => self.use_other_operators(node),
            NodeKind::Branch => self.negate_condition(node),
            NodeKind::Call => self.use_other_functions(node),
            NodeKind::Number => self.use_other_numbers(node),
            _ => {}
        }
        for value in syntax::operands(node) {
            self.extend_value(value);
        }
    }

    fn use_other_operators(&mut self, node: Node) {
        let arithmetic = if self.is_python { PYTHON_ARITHMETIC } else { ARITHMETIC };
        for symbol in syntax::symbols(node) {
            for family in [COMPARISONS, arithmetic, UPDATES] {
                if family.contains(&symbol.kind()) {
                    self.replace_with_each("other operator", symbol, family);
                }
            }
        }
    }

    /// Swaps the operands, and brackets each pair of operands that precedence now keeps apart.
    fn rearrange(&mut self, operation: Node) {
        let [left, right] = syntax::parts(operation)[..] else { return };
        if syntax::is_comparison(operation) {
            return;
        }
        let replacements = vec![
            Replacement { range: left.byte_range(), text: self.text(right).to_owned() },
            Replacement { range: right.byte_range(), text: self.text(left).to_owned() },
        ];
        self.edits.push(Edit { operator: "swapped operands", replacements });
        if kind(right) == NodeKind::Binary
            && let Some(&inner) = syntax::parts(right).first()
        {
            self.bracket(left, inner);
        }
        if kind(left) == NodeKind::Binary
            && let Some(&inner) = syntax::parts(left).last()
        {
            self.bracket(inner, right);
        }
    }

    fn bracket(&mut self, first: Node, last: Node) {
        let range = first.start_byte()..last.end_byte();
        let text = format!("({})", &self.source[range.clone()]);
        self.add("added brackets", Replacement { range, text });
    }

    fn negate_condition(&mut self, branch: Node) {
        let Some(test) = syntax::condition(branch) else { return };
        let own = self.text(test);
        let negated = if self.is_python {
            format!("not ({own})")
        } else if syntax::is_bracketed(test) {
            format!("(!{own})")
        } else {
            format!("!({own})")
        };
        self.replace("added negation", test, &negated);
    }

    /// Replaces each variable and each number that a function reads with each of its variables.
    fn use_other_variables(&mut self, function: Node) {
        let variables = Variables::of(function, self.source);
        for &read in &variables.reads {
            self.replace_with_each("other variable", read, &variables.readable_at(read));
            self.replace_with_each("constant for a variable", read, &["0", "1"]);
        }
        for node in syntax::live_nodes(function, self.source) {
            if kind(node) == NodeKind::Number {
                self.replace_with_each(
                    "variable for a constant",
                    node,
                    &variables.readable_at(node),
                );
            }
        }
    }

    fn use_other_numbers(&mut self, number: Node) {
        let own = self.text(number);
        self.replace_with_each("other constant", number, &self.ingredients.numbers);
        self.replace("other constant", number, &format!("-{own}"));
        if own.bytes().all(|byte| byte.is_ascii_digit()) && !self.is_python {
            self.replace("other constant", number, &format!("{own}.0"));
        }
    }

    fn use_other_functions(&mut self, node: Node) {
        if let Some(call) = CallParts::of(node) {
            self.replace_with_each("other function", call.name, &self.ingredients.called);
        }
    }

    /// Adds to a value what may have been left out: a 1, a sign or a call.
    fn extend_value(&mut self, value: Node) {
        let is_computed = !matches!(
            kind(value),
            NodeKind::Number
                | NodeKind::String
                | NodeKind::Boolean
                | NodeKind::Sequence
                | NodeKind::Range
        );
        if !is_computed || syntax::is_comparison(value) {
            return;
        }
        let own = self.text(value);
        let needs_brackets = value.parent().is_some_and(|parent| {
            kind(parent) == NodeKind::Binary && !syntax::is_comparison(parent)
        });
        for sign in ["+", "-"] {
            let shifted = format!("{own} {sign} 1");
            let shifted = if needs_brackets { format!("({shifted})") } else { shifted };
            self.replace("added one", value, &shifted);
        }
        let whole = match kind(value) {
            NodeKind::Binary | NodeKind::Unary | NodeKind::Branch => format!("({own})"),
            _ => own.to_owned(),
        };
        self.replace("added sign", value, &format!("-{whole}"));
        for function in &self.ingredients.functions {
            self.replace("added call", value, &format!("{function}({own})"));
        }
        for method in &self.ingredients.methods {
            self.replace("added call", value, &format!("{whole}.{method}()"));
        }
    }

    fn mend_statements(&mut self, block: Node) {
        let statements = syntax::parts(block);
        for &statement in &statements {
            if syntax::is_jump(statement) {
                let other = if self.text(statement).starts_with("break") {
                    self.text(statement).replacen("break", "continue", 1)
                } else {
                    self.text(statement).replacen("continue", "break", 1)
                };
                self.replace("other jump", statement, &other);
            }
        }
        if self.is_python
            && let Some(&last) = statements.last()
        {
            self.add_return(last);
            self.change_indentation(block, last);
        }
    }

    /// Returns what a block's last statement only computes, or only prints.
    fn add_return(&mut self, statement: Node) {
        let Some(value) = syntax::lone_expression(statement) else { return };
        let mut returned = self.text(value).to_owned();
        if let Some(call) = CallParts::of(value)
            && self.text(call.function) == "print"
        {
            let printed: Vec<&str> = call.arguments.iter().map(|&it| self.text(it)).collect();
            returned = printed.join(", ");
        }
        self.replace("added return", statement, &format!("return {returned}"));
    }

    /// Moves a Python block's last line out of the block, and the line after the block into it.
    fn change_indentation(&mut self, block: Node, last: Node) {
        let Some(owner) = block.parent().filter(|&it| kind(it) != NodeKind::Function) else {
            return;
        };
        if syntax::parts(block).len() > 1 {
            self.indent_like(last, owner);
        }
        if let Some(next) = owner.next_named_sibling() {
            self.indent_like(next, last);
        }
    }

    fn indent_like(&mut self, statement: Node, model: Node) {
        let range = margin_of(statement);
        let text = self.source[margin_of(model)].to_owned();
        let is_one_whole_line =
            !self.text(statement).contains('\n') && self.source[range.clone()].trim().is_empty();
        if is_one_whole_line && text.trim().is_empty() {
            self.add("other indentation", Replacement { range, text });
        }
    }

    fn replace_with_each(&mut self, operator: &'static str, node: Node, texts: &[&str]) {
        for text in texts {
            self.replace(operator, node, text);
        }
    }

    fn replace(&mut self, operator: &'static str, node: Node, text: &str) {
        self.add(operator, Replacement { range: node.byte_range(), text: text.to_owned() });
    }

    fn add(&mut self, operator: &'static str, replacement: Replacement) {
        self.edits.push(Edit { operator, replacements: vec![replacement] });
    }

    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }
}

/// The bytes of a node's first line that come before the node.
fn margin_of(node: Node) -> std::ops::Range<usize> {
    node.start_byte() - node.start_position().column..node.start_byte()
}
