//! The mistakes that are made in a reference, one to a mutant.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::syntax::{self, Kind, field, kind, parts};
use super::variables::Variables;
use crate::code::Code;
use crate::language::dialect::{Dialect, other_operators};

/// A long reference gets an even sample of its mutants.
const MAX_MUTANTS: usize = 2000;

pub struct Mutant {
    pub code: Code,
    /// The kind of mistake.
    pub operator: &'static str,
    /// The first line that was changed, from 1.
    pub line: usize,
}

/// Every mutant of `reference`, in the order of the source, and the constants that it mentions.
pub fn mutants(reference: &Code) -> (Vec<Mutant>, Vec<f64>, Vec<String>) {
    let source = reference.source();
    let parsed = Dialect::of(reference.language).and_then(|dialect| {
        let mut parser = Parser::new();
        parser.set_language(&dialect.grammar).ok()?;
        Some((parser.parse(source, None)?, dialect))
    });
    let Some((tree, dialect)) = parsed else { return Default::default() };
    let nodes = syntax::live(tree.root_node(), source);
    let mut mutator =
        Mutator { source, dialect, texts: Vec::new(), numbers: Vec::new(), edits: Vec::new() };
    mutator.texts =
        nodes.iter().filter(|node| kind(**node) == Kind::Text).map(|&n| mutator.text(n)).collect();
    nodes.into_iter().for_each(|node| mutator.visit(node));

    let Mutator { mut edits, numbers, texts, .. } = mutator;
    edits.sort_by_key(|(_, splices)| splices[0].0.start);
    let mut seen = HashSet::from([reference.sha256.clone()]);
    let stride = edits.len().div_ceil(MAX_MUTANTS).max(1);
    let mutants = edits.into_iter().step_by(stride).filter_map(|(operator, splices)| {
        let mut text = source.to_owned();
        splices.iter().rev().for_each(|(range, with)| text.replace_range(range.clone(), with));
        let code = Code::new(reference.language, text.as_bytes());
        let line = 1 + source[..splices[0].0.start].matches('\n').count();
        seen.insert(code.sha256.clone()).then_some(Mutant { code, operator, line })
    });
    let plain = texts.iter().filter(|text| text.starts_with(['"', '\'']) && !text.contains('\\'));
    (
        mutants.collect(),
        numbers,
        plain.map(|text| text.trim_matches(['"', '\'']).to_owned()).collect(),
    )
}

/// Replacements that do not overlap, in the order of the source.
type Splices = Vec<(Range<usize>, String)>;

struct Mutator<'t> {
    source: &'t str,
    dialect: Dialect,
    /// Every string literal.
    texts: Vec<&'t str>,
    numbers: Vec<f64>,
    edits: Vec<(&'static str, Splices)>,
}

impl<'t> Mutator<'t> {
    fn text(&self, node: Node) -> &'t str {
        &self.source[node.byte_range()]
    }

    fn replace(&mut self, operator: &'static str, node: Node, with: impl Into<String>) {
        self.edits.push((operator, vec![(node.byte_range(), with.into())]));
    }

    fn swap(&mut self, operator: &'static str, nodes: &[Node]) {
        for pair in nodes.windows(2) {
            let (a, b) = (self.text(pair[0]).to_owned(), self.text(pair[1]).to_owned());
            self.edits.push((operator, vec![(pair[0].byte_range(), b), (pair[1].byte_range(), a)]));
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        if matches!(kind(node), Kind::Binary | Kind::Assignment | Kind::Step | Kind::Range) {
            for symbol in node.children(&mut node.walk()).filter(|child| !child.is_named()) {
                let others = other_operators(symbol.kind());
                others.iter().for_each(|&other| self.replace("wrong operator", symbol, other));
            }
        }
        let inside = parts(node);
        match kind(node) {
            Kind::Function => self.variables(node),
            Kind::Block => self.statements(&inside),
            Kind::Binary if !self.is_comparison(node) => {
                inside.iter().for_each(|&kept| self.replace("dropped term", node, self.text(kept)));
            }
            Kind::Unary if !self.text(node).starts_with(['*', '&']) => {
                inside.iter().for_each(|&kept| self.replace("dropped sign", node, self.text(kept)));
            }
            Kind::Assignment => syntax::value(node).into_iter().for_each(|value| self.clamp(value)),
            Kind::Range => inside.iter().for_each(|&end| self.off_by_one(end)),
            Kind::Call => self.call(node),
            Kind::Sequence if node.parent().and_then(syntax::target) != Some(node) => {
                self.swap("swapped values", &inside);
                inside.iter().for_each(|&value| self.clamp(value));
            }
            Kind::Branch => {
                // Python's `a if test else b` has no field names.
                for test in field(node, &["condition"]).or(inside.get(1).copied()).into_iter() {
                    let bracketed = test.kind() == "parenthesized_expression";
                    for truth in self.dialect.truth {
                        self.replace(
                            "dropped guard",
                            test,
                            if bracketed { format!("({truth})") } else { truth.into() },
                        );
                    }
                }
            }
            Kind::Return => inside.iter().for_each(|&value| self.clamp(value)),
            Kind::Number => self.number(node),
            Kind::Text => {
                let own = self.text(node);
                let others: Vec<&str> =
                    self.texts.iter().copied().filter(|&other| other != own).take(2).collect();
                others
                    .into_iter()
                    .chain(["\"\""])
                    .for_each(|other| self.replace("wrong constant", node, other));
            }
            Kind::Truth => {
                let other =
                    self.dialect.truth[usize::from(self.text(node).eq_ignore_ascii_case("true"))];
                self.replace("wrong constant", node, other);
            }
            _ => {}
        }
    }

    fn is_comparison(&self, node: Node) -> bool {
        let compares = |child: Node| matches!(child.kind(), "<" | "<=" | ">" | ">=" | "==" | "!=");
        node.kind() == "comparison_operator" || node.children(&mut node.walk()).any(compares)
    }

    fn variables(&mut self, function: Node<'t>) {
        let variables = Variables::of(function, self.source);
        for &read in &variables.reads {
            variables
                .mistaken_for(read)
                .into_iter()
                .for_each(|other| self.replace("wrong variable", read, other));
        }
        // An argument that is clamped once, on its way in.
        for &parameter in &variables.parameters {
            let reads: Vec<_> =
                variables.reads.iter().filter(|&&read| self.text(read) == parameter).collect();
            for clamped in
                self.clamped(parameter, &[("max", 0), ("max", 1), ("min", 1), ("min", 10)])
            {
                let splices: Splices =
                    reads.iter().map(|read| (read.byte_range(), clamped.clone())).collect();
                self.edits.extend((!splices.is_empty()).then_some(("stray abs or clamp", splices)));
            }
        }
    }

    fn statements(&mut self, all: &[Node]) {
        let declares = |node: &Node| matches!(node.kind(), "let_declaration" | "declaration");
        let updates = |node: &Node| matches!(node.kind(), "expression_statement" | "if_statement");
        let jumps = |node: &Node| matches!(node.kind(), "break_statement" | "continue_statement");
        for statement in all.iter().filter(|node| updates(node) || jumps(node)) {
            self.replace("dropped statement", *statement, self.dialect.nothing);
        }
        let movable = |node: &Node| updates(node) || declares(node);
        for pair in
            all.windows(2).filter(|pair| pair.iter().all(movable) && !pair.iter().all(declares))
        {
            self.swap("swapped statements", pair);
        }
    }

    fn call(&mut self, call: Node) {
        let Some(function) = field(call, &["function"]) else { return };
        let name = field(function, &["field", "attribute", "name"]).unwrap_or(function);
        let arguments = field(call, &["arguments"]).map(parts).unwrap_or_default();
        let spelled = self.text(name);
        if spelled == "range" {
            return arguments.iter().take(2).for_each(|&end| self.off_by_one(end));
        }
        // Python's round is a builtin, and its kin are in `math`.
        for other in self.dialect.confusable(spelled).collect::<Vec<_>>() {
            let builtin = other == "round" && function.kind() == "attribute";
            self.replace("wrong function", if builtin { function } else { name }, other);
        }
        let receiver = field(function, &["value", "object"]).filter(|&it| self.text(it) != "math");
        let operands: Vec<Node> = receiver.into_iter().chain(arguments.iter().copied()).collect();
        for &kept in operands.iter().take(if operands.len() > 2 { 1 } else { 2 }) {
            let bare = !matches!(kind(kept), Kind::Binary | Kind::Unary | Kind::Branch);
            let kept = self.text(kept);
            self.replace(
                "dropped call",
                call,
                if bare { kept.to_owned() } else { format!("({kept})") },
            );
        }
        if !["min", "max", "fmin", "fmax", "hypot"].contains(&spelled) {
            self.swap("swapped values", &arguments);
        }
    }

    fn off_by_one(&mut self, end: Node) {
        let text = self.text(end);
        ["+", "-"]
            .iter()
            .for_each(|sign| self.replace("off by one", end, format!("{text} {sign} 1")));
    }

    fn clamp(&mut self, value: Node) {
        if !matches!(kind(value), Kind::Number | Kind::Text | Kind::Truth | Kind::Sequence) {
            let clamped = self.clamped(self.text(value), &[("max", 0), ("min", 4), ("min", 100)]);
            clamped.into_iter().for_each(|with| self.replace("stray abs or clamp", value, with));
        }
    }

    fn clamped(&self, value: &str, bounds: &[(&str, i32)]) -> Vec<String> {
        let Dialect { call, clamps: [abs, min, max], any_number, .. } = self.dialect;
        let bounded = |&(which, bound): &(&str, i32)| {
            call(if which == "min" { min } else { max }, value, &format!("{bound}{any_number}"))
        };
        [call(abs, value, "")].into_iter().chain(bounds.iter().map(bounded)).collect()
    }

    fn number(&mut self, node: Node) {
        let written = self.text(node).replace('_', "");
        let digits = ["f64", "f32", "i64", "i32", "u64", "usize"]
            .iter()
            .find_map(|s| written.strip_suffix(s));
        let digits = digits.unwrap_or(written.trim_end_matches(['u', 'U', 'l', 'L']));
        let Ok(x) = digits.parse::<f64>() else { return };
        let suffix = &written[digits.len()..];
        self.numbers.push(x);
        let others = match (digits.parse::<i64>(), x) {
            (Ok(n), _) => vec![
                n.saturating_add(1).to_string(),
                n.saturating_sub(1).to_string(),
                "0".to_owned(),
            ],
            // A tolerance where there should be none.
            (_, 0.0) if node.parent().is_some_and(|parent| self.is_comparison(parent)) => {
                vec!["1.0".to_owned(), "1e-9".to_owned()]
            }
            (_, 0.0) => vec!["1.0".to_owned()],
            _ => [0.0, 0.1, 0.5, 0.8, 1.2, 2.0, 10.0]
                .map(|by| format!("{:?}", super::space::to_digits(x * by, 12)))
                .into(),
        };
        for other in others {
            let other = format!("{other}{suffix}");
            self.replace(
                "wrong constant",
                node,
                if other.starts_with('-') { format!("({other})") } else { other },
            );
        }
    }
}
