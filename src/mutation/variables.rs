//! A function's variables: where each is read, and which others it could be mistaken for.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{self, Kind, field, kind, parts};

/// How many of the variables declared just before and after one count as its neighbours.
const NEIGHBOURS: usize = 1;

pub struct Variables<'t> {
    source: &'t str,
    /// In the order of their declarations, each with the offset from which it can be read.
    declared: Vec<(&'t str, usize)>,
    pub parameters: Vec<&'t str>,
    pub reads: Vec<Node<'t>>,
    /// Pairs where one is a copy of the other, such as an old and a new velocity.
    copies: BTreeSet<(&'t str, &'t str)>,
}

impl<'t> Variables<'t> {
    pub fn of(function: Node<'t>, source: &'t str) -> Variables<'t> {
        let text = |node: Node| &source[node.byte_range()];
        let nodes = syntax::live(function, source);
        // In C, `args->x` is to all intents a parameter.
        let is_member = |node: Node| {
            node.kind() == "field_expression"
                && field(node, &["operator"]).is_some_and(|arrow| text(arrow) == "->")
        };
        let is_variable = |node: &Node| {
            let parent = node.parent();
            let names_something = parent.is_some_and(|p| {
                is_member(p) || field(p, &["function", "attribute", "name"]) == Some(*node)
            });
            is_member(*node) || (node.kind() == "identifier" && !names_something)
        };
        let within = |top: Option<Node<'t>>| -> Vec<Node<'t>> {
            top.map_or(Vec::new(), |top| {
                syntax::live(top, source).into_iter().filter(is_variable).collect()
            })
        };

        let signature = field(function, &["declarator"]).unwrap_or(function);
        let parameters = within(field(signature, &["parameters"]));
        let mut declared: Vec<(&str, usize)> =
            parameters.iter().map(|&node| (text(node), 0)).collect();
        let (mut written, mut copies) = (parameters, BTreeSet::new());
        for &node in &nodes {
            let (targets, from) = match (kind(node), node.kind()) {
                (Kind::Assignment, _) => (syntax::target(node), node.end_byte()),
                (_, "for_expression" | "for_statement") => {
                    (syntax::target(node), node.start_byte())
                }
                (_, "declaration") => {
                    (field(node, &["declarator"]).filter(is_variable), node.end_byte())
                }
                _ => continue,
            };
            // In `xs[i] = ...` both names are read.
            let indexed = targets.is_some_and(|t| text(t).contains(['[', '.']));
            let targets = if indexed { Vec::new() } else { within(targets) };
            declared.extend(targets.iter().filter(|t| !is_member(**t)).map(|&t| (text(t), from)));
            let values = syntax::value(node)
                .map(|v| if kind(v) == Kind::Sequence { parts(v) } else { vec![v] });
            for (&to, from) in
                targets.iter().zip(values.unwrap_or_default()).filter(|(_, v)| is_variable(v))
            {
                copies.extend([(text(to), text(from)), (text(from), text(to))]);
            }
            written.extend(targets);
        }
        let used: Vec<Node> =
            nodes.into_iter().filter(|node| is_variable(node) && !written.contains(node)).collect();
        declared.extend(used.iter().filter(|node| is_member(**node)).map(|&node| (text(node), 0)));
        let mut seen = BTreeSet::new();
        declared.retain(|(name, _)| seen.insert(*name));
        let reassigned =
            |name: &str| written.iter().filter(|node| text(**node) == name).count() > 1;
        let parameters = declared.iter().filter(|(name, from)| *from == 0 && !reassigned(name));
        Variables {
            source,
            parameters: parameters.map(|(name, _)| *name).collect(),
            reads: used.into_iter().filter(|node| seen.contains(text(*node))).collect(),
            declared,
            copies,
        }
    }

    /// What could stand by mistake where `read` does: its copies, and its neighbours.
    pub fn mistaken_for(&self, read: Node) -> Vec<&'t str> {
        let name = &self.source[read.byte_range()];
        let visible = self.declared.iter().filter(|(_, from)| *from <= read.start_byte());
        let visible: Vec<&str> = visible.map(|(name, _)| *name).collect();
        let Some(place) = visible.iter().position(|&other| other == name) else {
            return Vec::new();
        };
        let close = |(at, other): &(usize, &str)| {
            *at != place
                && (at.abs_diff(place) <= NEIGHBOURS || self.copies.contains(&(name, *other)))
        };
        visible.into_iter().enumerate().filter(close).map(|(_, other)| other).collect()
    }
}
