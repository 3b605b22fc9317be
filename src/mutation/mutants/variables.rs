//! A function's variables: where each is read, and which others it could be mistaken for.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{self, NodeKind, is_pointer_member, is_variable};

/// How many of the variables declared just before and after one count as its neighbours.
const NEIGHBOURS: usize = 1;

/// The variables of one function.
pub struct Variables<'t> {
    source: &'t str,
    /// Each variable once, in the order of the declarations.
    declared: Vec<DeclaredVariable<'t>>,
    /// Every place where a variable is declared or assigned to.
    writes: Vec<Node<'t>>,
    /// Every other place where a declared variable is named.
    pub reads: Vec<Node<'t>>,
    /// Pairs of names where one is a copy of the other, such as an old and a new velocity. Each pair
    /// is here in both orders.
    copies: BTreeSet<[&'t str; 2]>,
}

struct DeclaredVariable<'t> {
    name: &'t str,
    /// The offset in the source from which it can be read. It is 0 for a parameter.
    readable_from: usize,
}

impl<'t> Variables<'t> {
    pub fn of(function: Node<'t>, source: &'t str) -> Variables<'t> {
        let mut variables = Variables {
            source,
            declared: Vec::new(),
            writes: Vec::new(),
            reads: Vec::new(),
            copies: BTreeSet::new(),
        };
        if let Some(parameters) = syntax::parameters(function) {
            for parameter in variables_in(parameters, source) {
                variables.declare(parameter, 0);
                variables.writes.push(parameter);
            }
        }
        let nodes = syntax::live_nodes(function, source);
        for &node in &nodes {
            variables.note_writes(node);
        }
        for node in nodes {
            if is_variable(node) && !variables.writes.contains(&node) {
                variables.note_read(node);
            }
        }
        variables
    }

    /// The names of the parameters that keep their values throughout the function.
    pub fn unchanged_parameters(&self) -> Vec<&'t str> {
        let mut names = Vec::new();
        for variable in &self.declared {
            // A parameter's declaration is one write.
            let writes = self.writes.iter().filter(|&&write| self.text(write) == variable.name);
            if variable.readable_from == 0 && writes.count() <= 1 {
                names.push(variable.name);
            }
        }
        names
    }

    /// The variables that have been declared by the place where `node` starts.
    pub fn readable_at(&self, node: Node) -> Vec<&'t str> {
        let readable = self.declared.iter().filter(|it| it.readable_from <= node.start_byte());
        readable.map(|variable| variable.name).collect()
    }

    /// The variables that could stand by mistake where `read` does: its copies, and its neighbours.
    pub fn mistaken_for(&self, read: Node) -> Vec<&'t str> {
        let name = self.text(read);
        let readable = self.readable_at(read);
        let Some(own_place) = readable.iter().position(|&other| other == name) else {
            return Vec::new();
        };
        let mut others = Vec::new();
        for (place, other) in readable.into_iter().enumerate() {
            let is_neighbour = place.abs_diff(own_place) <= NEIGHBOURS;
            if place != own_place && (is_neighbour || self.copies.contains(&[name, other])) {
                others.push(other);
            }
        }
        others
    }

    /// Notes the variables that `node` gives a value to, if it is a node that does so.
    fn note_writes(&mut self, node: Node<'t>) {
        let Some(target) = syntax::target(node) else { return };
        let readable_from = match syntax::kind(node) {
            NodeKind::Assignment => node.end_byte(),
            NodeKind::Loop => node.start_byte(),
            NodeKind::Declaration if is_variable(target) => node.end_byte(),
            _ => return,
        };
        // In `xs[i] = ...` both names are read.
        if self.text(target).contains(['[', '.']) {
            return;
        }
        let written = variables_in(target, self.source);
        for &variable in &written {
            if !is_pointer_member(variable) {
                self.declare(variable, readable_from);
            }
        }
        for (&variable, value) in written.iter().zip(assigned_values(node)) {
            if is_variable(value) {
                let copy = self.text(variable);
                let original = self.text(value);
                self.copies.extend([[copy, original], [original, copy]]);
            }
        }
        self.writes.extend(written);
    }

    /// Notes a use of a variable, unless it is not one of this function's.
    fn note_read(&mut self, variable: Node<'t>) {
        // In C, `args->x` is to all intents a parameter.
        if is_pointer_member(variable) {
            self.declare(variable, 0);
        }
        if self.is_declared(self.text(variable)) {
            self.reads.push(variable);
        }
    }

    fn declare(&mut self, variable: Node, readable_from: usize) {
        let name = self.text(variable);
        if !self.is_declared(name) {
            self.declared.push(DeclaredVariable { name, readable_from });
        }
    }

    fn is_declared(&self, name: &str) -> bool {
        self.declared.iter().any(|variable| variable.name == name)
    }

    fn text(&self, node: Node) -> &'t str {
        syntax::text(node, self.source)
    }
}

/// Every place under `top` where a variable is named.
fn variables_in<'t>(top: Node<'t>, source: &str) -> Vec<Node<'t>> {
    syntax::live_nodes(top, source).into_iter().filter(|&node| is_variable(node)).collect()
}

/// The values that an assignment gives: one, or one for each part of a tuple.
fn assigned_values(assignment: Node) -> Vec<Node> {
    match syntax::value(assignment) {
        Some(values) if syntax::kind(values) == NodeKind::Sequence => syntax::parts(values),
        Some(value) => vec![value],
        None => Vec::new(),
    }
}
