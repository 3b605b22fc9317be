//! The names in C and C++ declarations, as the syntax tree has them.

use crate::language::syntax::SyntaxNode;
use crate::language::uses::NamePath;

/// The parts of a name such as `std::ranges::sort`. They end at a template, so that the `max` of
/// `numeric_limits<int>::max` is not taken for a function of the library.
pub fn path_of(name: SyntaxNode<'_>) -> NamePath<'_> {
    let mut path = NamePath::new();
    for node in name.subtree() {
        match node.kind() {
            "template_argument_list" | "decltype" => break,
            "identifier" | "type_identifier" | "namespace_identifier" | "field_identifier" => {
                path.push(node.text());
            }
            _ => {}
        }
    }
    path
}

/// The names that a declaration, a definition or a parameter declares.
pub fn names_declared_by(node: SyntaxNode<'_>) -> Vec<&str> {
    node.fields("declarator").into_iter().flat_map(declared_names).collect()
}

/// The names in a declarator. For `Stack::push`, they are the class's and then the method's.
pub fn declared_names(mut declarator: SyntaxNode<'_>) -> Vec<&str> {
    loop {
        let inner = match declarator.kind() {
            "structured_binding_declarator" => return path_of(declarator),
            "qualified_identifier" => {
                let parts = ["scope", "name"].into_iter().filter_map(|it| declarator.field(it));
                return parts.flat_map(path_of).collect();
            }
            kind if kind.ends_with("_declarator") => {
                declarator.field("declarator").or(declarator.first_child())
            }
            _ => return path_of(declarator),
        };
        let Some(inner) = inner else { return Vec::new() };
        declarator = inner;
    }
}

/// Whether a declarator is that of a function, rather than of a variable.
pub fn is_prototype(declarator: SyntaxNode) -> bool {
    let Some(function) = function_declarator(declarator) else { return false };
    declarator.kind() != "init_declarator"
        && function.field("declarator").is_some_and(|it| it.kind() != "parenthesized_declarator")
}

pub fn function_declarator(declarator: SyntaxNode<'_>) -> Option<SyntaxNode<'_>> {
    declarator.subtree().into_iter().find(|node| node.kind() == "function_declarator")
}

pub fn most_arguments(declarator: SyntaxNode) -> usize {
    match function_declarator(declarator).and_then(|function| function.field("parameters")) {
        Some(parameters) if !parameters.text().contains("...") => parameters.children().len(),
        _ => usize::MAX,
    }
}
