//! The names that a Python module, function or class binds, and what it binds them to.

use std::collections::HashMap;

use crate::language::syntax::SyntaxNode;
use crate::language::uses::NamePath;

/// One place where a name gets a value.
#[derive(Clone)]
pub struct Binding<'a> {
    pub value: BoundValue<'a>,
    /// The byte from which on it holds.
    pub from: usize,
    pub timing: Timing,
}

#[derive(Clone)]
pub enum BoundValue<'a> {
    /// The module of an `import`.
    Module(NamePath<'a>),
    /// The name of a `from ... import`.
    Member(NamePath<'a>),
    /// An expression that may be another name for a module or a function, as in `la = np.linalg`.
    Alias(SyntaxNode<'a>),
    /// Any other definition or expression.
    Code(SyntaxNode<'a>),
    /// A parameter, say.
    Unknown,
}

/// When a statement runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// Always, so the name loses whatever value it had.
    Always,
    Sometimes,
    /// Under `if __name__ == "__main__"`.
    InMainBlock,
}

/// The names of one scope.
#[derive(Default)]
pub struct Names<'a> {
    /// Each name's bindings, in the order of the source.
    pub bindings: HashMap<&'a str, Vec<Binding<'a>>>,
    /// The module of each `from ... import *`.
    pub star_imports: Vec<NamePath<'a>>,
}

impl<'a> Names<'a> {
    /// The names of a module. Those that a function declares `global` are among them.
    pub fn of_module(module: SyntaxNode<'a>) -> Names<'a> {
        let mut names = Names::default();
        for node in module.subtree() {
            if node.kind() == "global_statement" {
                names.bind_targets(node, &BoundValue::Unknown, 0, Timing::Sometimes);
            }
        }
        names.add_body(module);
        for node in module.pruned_subtree(opens_a_scope) {
            names.add_change(node);
        }
        names
    }

    /// The names of a function, a lambda or a class.
    pub fn of_definition(definition: SyntaxNode<'a>) -> Names<'a> {
        let mut names = Names::default();
        for parameter in parameters(definition) {
            if let Some(name) = parameter.first_identifier() {
                names.bind(name, BoundValue::Unknown, 0, Timing::Always);
            }
        }
        if let Some(body) = definition.field("body") {
            names.add_body(body);
        }
        names
    }

    /// The variables of a comprehension's loops.
    pub fn of_comprehension(comprehension: SyntaxNode<'a>) -> Names<'a> {
        let mut names = Names::default();
        for clause in comprehension.children() {
            if clause.kind() == "for_in_clause"
                && let Some(target) = clause.field("left")
            {
                names.bind_targets(target, &BoundValue::Unknown, 0, Timing::Always);
            }
        }
        names
    }

    /// The bindings that may give a module's name its value, once the module has run up to `byte`.
    pub fn in_force(&self, name: &str, byte: usize) -> Vec<Binding<'a>> {
        let mut in_force = Vec::new();
        let mut in_main_block = Vec::new();
        for binding in self.bindings.get(name).into_iter().flatten() {
            match binding.timing {
                _ if binding.from > byte => {}
                Timing::Always => in_force = vec![binding.clone()],
                Timing::Sometimes => in_force.push(binding.clone()),
                Timing::InMainBlock => in_main_block.push(binding.clone()),
            }
        }
        // The worker runs a main block only for a name that has no other value.
        if in_force.is_empty() && !is_built_in(name) { in_main_block } else { in_force }
    }

    fn add_body(&mut self, body: SyntaxNode<'a>) {
        let mut waiting = vec![(body, Timing::Always)];
        while let Some((node, timing)) = waiting.pop() {
            self.add(node, timing);
            if opens_a_scope(node) {
                continue;
            }
            let inside = match node.kind() {
                "module" | "expression_statement" | "assignment" => timing,
                _ if timing == Timing::InMainBlock || is_main_block(node) => Timing::InMainBlock,
                _ => Timing::Sometimes,
            };
            waiting.extend(node.children().into_iter().rev().map(|child| (child, inside)));
        }
    }

    /// Adds whatever the node itself binds.
    fn add(&mut self, node: SyntaxNode<'a>, timing: Timing) -> Option<()> {
        let end = node.span().end;
        match node.kind() {
            "function_definition" | "class_definition" | "decorated_definition" => {
                let name = node.field("definition").unwrap_or(node).field("name")?;
                self.bind(name.text(), BoundValue::Code(node), end, timing);
            }
            "assignment" => {
                let target = node.field("left")?;
                let value = match node.field("right") {
                    Some(right) if target.kind() == "identifier" && may_be_an_alias(right) => {
                        BoundValue::Alias(right)
                    }
                    Some(right) => BoundValue::Code(right),
                    None => return None,
                };
                self.bind_targets(target, &value, end, timing);
            }
            "augmented_assignment" | "for_statement" => {
                let right = node.field("right")?;
                let timing = if timing == Timing::Always { Timing::Sometimes } else { timing };
                let value = BoundValue::Code(right);
                self.bind_targets(node.field("left")?, &value, right.span().end, timing);
            }
            "named_expression" => {
                let value = BoundValue::Code(node.field("value")?);
                self.bind(node.field("name")?.text(), value, end, timing);
            }
            "as_pattern_target" | "case_pattern" => {
                self.bind_targets(node, &BoundValue::Unknown, end, timing);
            }
            "import_statement" | "import_from_statement" => self.add_import(node, timing),
            _ => {}
        }
        Some(())
    }

    fn add_import(&mut self, import: SyntaxNode<'a>, timing: Timing) {
        let module = import.field("module_name").map(identifiers);
        if import.children().iter().any(|child| child.kind() == "wildcard_import") {
            self.star_imports.extend(module.clone());
        }
        for imported in import.fields("name") {
            let mut path = identifiers(imported.field("name").unwrap_or(imported));
            let alias = imported.field("alias").map(SyntaxNode::text);
            let Some(name) = alias.or(path.first().copied()) else { continue };
            if alias.is_none() {
                // `import os.path` binds `os`.
                path.truncate(1);
            }
            let value = match &module {
                Some(module) => BoundValue::Member([module.clone(), path].concat()),
                None => BoundValue::Module(path),
            };
            self.bind(name, value, import.span().end, timing);
        }
    }

    /// Counts `table[key] = value` and `Class.name = value` as part of what the name stands for.
    fn add_change(&mut self, node: SyntaxNode<'a>) -> Option<()> {
        let target = node.field("left")?;
        if node.kind() == "assignment" && matches!(target.kind(), "attribute" | "subscript") {
            let value = BoundValue::Code(node.field("right")?);
            let bindings = self.bindings.get_mut(target.first_identifier()?)?;
            let last = bindings.last()?;
            if matches!(last.value, BoundValue::Code(_)) && last.timing != Timing::InMainBlock {
                bindings.push(Binding { value, from: node.span().end, timing: Timing::Sometimes });
            }
        }
        Some(())
    }

    /// Binds each name that assigning to `target` binds. `a.b` and `a[i]` bind none.
    fn bind_targets(
        &mut self,
        target: SyntaxNode<'a>,
        value: &BoundValue<'a>,
        from: usize,
        timing: Timing,
    ) {
        for node in target.pruned_subtree(|it| matches!(it.kind(), "attribute" | "subscript")) {
            if node.kind() == "identifier" {
                self.bind(node.text(), value.clone(), from, timing);
            }
        }
    }

    fn bind(&mut self, name: &'a str, value: BoundValue<'a>, from: usize, timing: Timing) {
        self.bindings.entry(name).or_default().push(Binding { value, from, timing });
    }
}

pub fn parameters(function: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    function.field("parameters").map(SyntaxNode::children).unwrap_or_default()
}

/// Whether Python itself gives this name a value.
pub fn is_built_in(name: &str) -> bool {
    const NAMES: &str = "BaseException Ellipsis Exception KeyboardInterrupt NotImplemented \
        StopIteration SystemExit abs aiter all anext any ascii bin bool breakpoint bytearray bytes \
        callable chr classmethod compile complex delattr dict dir divmod enumerate eval exec exit \
        filter float format frozenset getattr globals hasattr hash help hex id input int isinstance \
        issubclass iter len list locals map max memoryview min next object oct open ord pow print \
        property quit range repr reversed round set setattr slice sorted staticmethod str sum super \
        tuple type vars zip";
    name.starts_with("__")
        || name.ends_with("Error")
        || name.ends_with("Warning")
        || NAMES.split_whitespace().any(|built_in| built_in == name)
}

fn identifiers(node: SyntaxNode<'_>) -> NamePath<'_> {
    let nodes = node.subtree().into_iter();
    nodes.filter(|node| node.kind() == "identifier").map(SyntaxNode::text).collect()
}

fn may_be_an_alias(value: SyntaxNode) -> bool {
    matches!(value.kind(), "identifier" | "attribute" | "call")
}

fn opens_a_scope(node: SyntaxNode) -> bool {
    node.kind().ends_with("_definition") || node.kind() == "lambda"
}

fn is_main_block(node: SyntaxNode) -> bool {
    let condition = node.field("condition").map_or("", SyntaxNode::text);
    condition.contains("__name__") && condition.contains("__main__") && condition.contains("==")
}
