//! Counting what a source declares and never uses, as a linter would.

use std::collections::{BTreeSet, HashSet};

use tree_sitter::Node;

use super::shapes::all_nodes;
use crate::mutation::mutants::syntax::{self, CallParts, NodeKind, kind, text};

/// How many names have no use in the file or in their function, and how many `mut`s are needless.
pub fn count(root: Node, source: &str) -> usize {
    let mut count = unused_names(root, source);
    for node in all_nodes(root) {
        if kind(node) == NodeKind::Function {
            count += unused_names(node, source) + needless_muts(node, source);
        }
    }
    count
}

fn unused_names(scope: Node, source: &str) -> usize {
    let nodes = all_nodes(scope);
    let mut declarations = HashSet::new();
    for &node in &nodes {
        for declaring in declaring_parts(node, source) {
            declarations.extend(all_nodes(declaring).iter().map(Node::id));
        }
    }
    let mut declared = BTreeSet::new();
    let mut used = BTreeSet::new();
    for node in nodes {
        if node.kind() == "identifier" {
            let names = if declarations.contains(&node.id()) { &mut declared } else { &mut used };
            names.insert(text(node, source));
        }
    }
    declared.difference(&used).count()
}

/// The parts of a node whose names it declares or gives a value to, and does not read.
fn declaring_parts<'t>(node: Node<'t>, source: &str) -> Vec<Node<'t>> {
    if node.kind().starts_with("import_") || node.kind() == "use_declaration" {
        return vec![node];
    }
    if kind(node) == NodeKind::Function {
        return syntax::defined_name(node).into_iter().chain(syntax::parameters(node)).collect();
    }
    let gives_a_value = matches!(kind(node), NodeKind::Assignment | NodeKind::Loop)
        || node.kind() == "for_in_clause";
    match syntax::target(node) {
        // In `xs[i] = ...` both names are read.
        Some(target) if gives_a_value && !text(target, source).contains(['[', '.', '>']) => {
            vec![target]
        }
        _ => Vec::new(),
    }
}

/// How many of a Rust function's `mut` variables nothing could change.
fn needless_muts(function: Node, source: &str) -> usize {
    let mut mutable = BTreeSet::new();
    let mut changed = BTreeSet::new();
    for node in all_nodes(function) {
        let place = match kind(node) {
            NodeKind::Assignment if !syntax::is_declaration(node) => syntax::target(node),
            NodeKind::Call => CallParts::of(node).and_then(|call| call.receiver),
            _ if node.kind() == "reference_expression" => syntax::value(node),
            _ => None,
        };
        changed.extend(place.into_iter().flat_map(all_nodes).map(|it| text(it, source)));
        if node.kind() == "mutable_specifier" {
            mutable.extend(node.parent().and_then(syntax::target).map(|it| text(it, source)));
        }
    }
    mutable.difference(&changed).count()
}
