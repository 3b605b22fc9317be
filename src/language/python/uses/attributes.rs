//! Which of a Python module's own attributes can be called.
//!
//! `xs.sort()` may be a call of the solver's own `sort`, but not of one that is a flag or a number.

use crate::language::python::scopes::{self, BoundValue, Names};
use crate::language::syntax::SyntaxNode;

/// The kinds of expression whose value is no function.
const DATA: &str = "binary_operator comparison_operator dictionary dictionary_comprehension false \
    float integer list list_comprehension not_operator set set_comprehension string true tuple \
    unary_operator";
/// The types whose values are no functions.
const DATA_TYPES: &str = "Dict List Set Tuple bool bytes dict float int list set str tuple";

/// The methods of a module's classes, and the attributes that it may give a function.
pub fn callable(module: SyntaxNode<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    for node in module.subtree() {
        match node.kind() {
            "class_definition" => names.extend(callable_members(node)),
            "module" | "function_definition" => names.extend(callable_assigned(node)),
            _ => {}
        }
    }
    names.extend(given_by_keyword(module));
    names
}

fn callable_members(class: SyntaxNode<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    for (name, bindings) in Names::of_definition(class).bindings {
        let holds_data = bindings.iter().all(|binding| match binding.value {
            BoundValue::Code(value) | BoundValue::Alias(value) => is_data(value),
            BoundValue::Module(_) | BoundValue::Member(_) | BoundValue::Unknown => false,
        });
        if !holds_data {
            names.push(name);
        }
    }
    // A field such as `sort: Callable` gets its value when an object is made.
    for statement in class.field("body").map(SyntaxNode::children).unwrap_or_default() {
        if let Some(field) = statement.first_child()
            && field.field("type").is_some_and(|annotation| !is_a_data_type(annotation))
        {
            names.extend(field.field("left").map(SyntaxNode::text));
        }
    }
    names
}

/// The attributes to which a function's or a module's own statements assign what may be a function.
fn callable_assigned(scope: SyntaxNode<'_>) -> Vec<&str> {
    let mut data_parameters = Vec::new();
    for parameter in scopes::parameters(scope) {
        let by_default = parameter.field("value").is_some_and(is_data);
        if by_default || parameter.field("type").is_some_and(is_a_data_type) {
            data_parameters.extend(parameter.first_identifier());
        }
    }
    let mut names = Vec::new();
    let body = scope.field("body").unwrap_or(scope);
    for node in body.pruned_subtree(|it| it.kind() == "function_definition") {
        if node.kind() == "assignment"
            && let (Some(target), Some(value)) = (node.field("left"), node.field("right"))
            && !is_data(value)
            && !data_parameters.contains(&value.text())
        {
            // In `self.sort, self.xs = ...`, there are several targets.
            let targets =
                target.pruned_subtree(|it| matches!(it.kind(), "attribute" | "subscript"));
            let attributes = targets.into_iter().filter_map(|it| it.field("attribute"));
            names.extend(attributes.map(SyntaxNode::text));
        }
    }
    names
}

/// The keywords that are given the module's own function, as in `SimpleNamespace(sort=my_sort)`.
fn given_by_keyword(module: SyntaxNode<'_>) -> Vec<&str> {
    let nodes = module.subtree();
    let definitions = nodes.iter().filter(|node| node.kind() == "function_definition");
    let functions: Vec<&str> =
        definitions.filter_map(|it| it.field("name")).map(SyntaxNode::text).collect();
    let mut names = Vec::new();
    for node in &nodes {
        if node.kind() == "keyword_argument"
            && let Some(value) = node.field("value")
            && (value.kind() == "lambda" || functions.contains(&value.text()))
        {
            names.extend(node.field("name").map(SyntaxNode::text));
        }
    }
    names
}

/// Whether an expression is a literal, a sum or the like, or a conversion such as `float("inf")`.
fn is_data(value: SyntaxNode) -> bool {
    DATA.split_whitespace().any(|kind| kind == value.kind())
        || value.field("function").is_some_and(is_a_data_type)
}

fn is_a_data_type(annotation: SyntaxNode) -> bool {
    let name = annotation.text().split('[').next().unwrap_or_default();
    DATA_TYPES.split_whitespace().any(|data_type| data_type == name)
}
