//! Which of a module's names a Python statement writes, and which it reads.

use std::collections::HashSet;

use super::syntax::PythonNode;

/// Functions nested deeper than this are not told apart from the one around them.
const MAX_SCOPES: usize = 50;

pub type NameSet<'a> = HashSet<&'a str>;

/// The names that a statement binds in its own scope. `from m import *` binds the name `*`.
pub fn names_bound(statement: PythonNode<'_>) -> NameSet<'_> {
    let mut names = NameSet::new();
    for node in statement.pruned_subtree(opens_a_scope) {
        let target = match node.kind() {
            "function_definition" | "class_definition" | "named_expression" => node.field("name"),
            "assignment" | "augmented_assignment" | "for_statement" => node.field("left"),
            _ => None,
        };
        if let Some(target) = target {
            names.extend(names_in_target(target));
        }
        names.extend(names_imported(node));
    }
    names
}

/// The names whose values a statement may change without binding them, as `table[0] = 1`,
/// `table.sort()` and `fill(table)` may change `table`.
pub fn names_mutated(statement: PythonNode<'_>) -> NameSet<'_> {
    let mut names = NameSet::new();
    for node in statement.pruned_subtree(|node| node.is_definition()) {
        let mutation = match node.kind() {
            "assignment" | "augmented_assignment" => node.field("left"),
            "expression_statement" => node.first_child().filter(|inner| inner.kind() == "call"),
            _ => None,
        };
        if let Some(mutation) = mutation
            && mutation.arguments_of("print").is_none()
        {
            names.extend(names_read(mutation));
        }
    }
    names
}

/// The names in every `global` statement inside `code`.
pub fn names_declared_global(code: PythonNode<'_>) -> NameSet<'_> {
    code.subtree()
        .into_iter()
        .filter(|node| node.kind() == "global_statement")
        .flat_map(PythonNode::children)
        .map(PythonNode::text)
        .collect()
}

/// The names that code looks up outside its own functions.
pub fn names_read(code: PythonNode<'_>) -> NameSet<'_> {
    names_read_inside(code, 0)
}

/// As [`names_read`], for code that is inside this many functions.
fn names_read_inside(code: PythonNode<'_>, scopes: usize) -> NameSet<'_> {
    let mut names = NameSet::new();
    let mut waiting = vec![code];
    while let Some(node) = waiting.pop() {
        if is_function(node) && scopes < MAX_SCOPES {
            if let Some(body) = node.field("body") {
                names.extend(&names_read_inside(body, scopes + 1) - &local_names(node, body));
                waiting.extend(defaults_and_annotations(node));
            }
        } else if node.kind() == "identifier" {
            names.insert(node.text());
        } else {
            waiting.extend(children_that_are_read(node));
        }
    }
    names
}

/// The children of a node, without those that only look like variables, as `b` does in `a.b`.
fn children_that_are_read(node: PythonNode<'_>) -> Vec<PythonNode<'_>> {
    match node.kind() {
        "attribute" => Vec::from_iter(node.field("object")),
        "keyword_argument" => Vec::from_iter(node.field("value")),
        "import_statement" | "import_from_statement" => Vec::new(),
        _ => node.children(),
    }
}

/// A function's own variables: its parameters, and what its body binds without `global`.
fn local_names<'a>(function: PythonNode<'a>, body: PythonNode<'a>) -> NameSet<'a> {
    let mut names = &names_bound(body) - &names_declared_global(body);
    names.extend(parameters(function).into_iter().filter_map(PythonNode::first_identifier));
    names
}

/// The parts of a function that are evaluated in the scope around it.
fn defaults_and_annotations(function: PythonNode<'_>) -> Vec<PythonNode<'_>> {
    let mut parts = vec![function.field("return_type")];
    for parameter in parameters(function) {
        parts.push(parameter.field("value"));
        parts.push(parameter.field("type"));
    }
    parts.into_iter().flatten().collect()
}

fn parameters(function: PythonNode<'_>) -> Vec<PythonNode<'_>> {
    function.field("parameters").map(PythonNode::children).unwrap_or_default()
}

/// The names that assigning to `target` binds. `a.b` and `a[i]` bind none.
fn names_in_target(target: PythonNode<'_>) -> Vec<&str> {
    target
        .pruned_subtree(|node| matches!(node.kind(), "attribute" | "subscript"))
        .into_iter()
        .filter(|node| node.kind() == "identifier")
        .map(PythonNode::text)
        .collect()
}

/// The names that a node binds, if it is an import. `import os.path` binds `os`.
fn names_imported(node: PythonNode<'_>) -> Vec<&str> {
    let imported = match node.kind() {
        "import_statement" => node.children(),
        // The first child is the module.
        "import_from_statement" => node.children().into_iter().skip(1).collect(),
        _ => Vec::new(),
    };
    imported
        .into_iter()
        .filter_map(|name| name.field("alias").unwrap_or(name).text().split('.').next())
        .collect()
}

fn is_function(node: PythonNode) -> bool {
    matches!(node.kind(), "function_definition" | "lambda")
}

fn opens_a_scope(node: PythonNode) -> bool {
    is_function(node) || node.kind() == "class_definition"
}
