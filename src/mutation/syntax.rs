//! The three grammars' nodes, sorted into the few kinds that the operators care about.

use tree_sitter::Node;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Block,
    /// Two operands and an operator.
    Binary,
    Unary,
    /// A variable and its new value, whether it is declared here or not.
    Assignment,
    /// `++` and `--`.
    Step,
    Range,
    Call,
    /// A list of values whose order can be mixed up.
    Sequence,
    Branch,
    Return,
    Number,
    Text,
    Truth,
    Other,
}

pub fn kind(node: Node) -> Kind {
    match node.kind() {
        _ if !node.is_named() => Kind::Other,
        "function_item" | "function_definition" => Kind::Function,
        "block" | "compound_statement" => Kind::Block,
        "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => {
            Kind::Binary
        }
        "unary_expression" | "unary_operator" | "not_operator" => Kind::Unary,
        "let_declaration"
        | "init_declarator"
        | "assignment"
        | "assignment_expression"
        | "augmented_assignment"
        | "compound_assignment_expr" => Kind::Assignment,
        "update_expression" => Kind::Step,
        "range_expression" => Kind::Range,
        "call_expression" | "call" => Kind::Call,
        "tuple_expression" | "tuple" | "expression_list" | "list" | "array_expression" => {
            Kind::Sequence
        }
        "if_expression" | "if_statement" | "elif_clause" | "conditional_expression" => Kind::Branch,
        "return_statement" | "return_expression" => Kind::Return,
        "integer_literal" | "float_literal" | "number_literal" | "integer" | "float" => {
            Kind::Number
        }
        "string_literal" | "string" => Kind::Text,
        "boolean_literal" | "true" | "false" => Kind::Truth,
        _ => Kind::Other,
    }
}

/// A node's named children, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// The child under the first of these field names that the node has.
pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

pub fn target(assignment: Node) -> Option<Node> {
    field(assignment, &["left", "pattern", "declarator"])
}

pub fn value(assignment: Node) -> Option<Node> {
    field(assignment, &["right", "value"])
}

/// Every node under `top` that `solve` could run, parents first.
pub fn live<'t>(top: Node<'t>, source: &str) -> Vec<Node<'t>> {
    let (mut all, mut pending) = (Vec::new(), vec![top]);
    while let Some(node) = pending.pop() {
        if !is_inert(node, source) {
            all.push(node);
            let typed = field(node, &["type", "return_type"]);
            pending.extend(parts(node).into_iter().rev().filter(|part| Some(*part) != typed));
        }
    }
    all
}

/// Imports, attributes, docstrings, tests and `main`: mutants of these would all survive.
fn is_inert(node: Node, source: &str) -> bool {
    let text = |node: Option<Node>| node.map_or("", |node| &source[node.byte_range()]);
    match node.kind() {
        "attribute_item"
        | "inner_attribute_item"
        | "use_declaration"
        | "macro_invocation"
        | "macro_definition"
        | "preproc_include"
        | "import_statement"
        | "import_from_statement"
        | "assert_statement"
        | "raise_statement"
        | "decorator" => true,
        "function_item" | "function_definition" | "mod_item" => {
            let name = field(node, &["declarator"])
                .map_or(field(node, &["name"]), |d| field(d, &["declarator"]));
            text(name) == "main" || text(node.prev_named_sibling()).starts_with("#[cfg(test)]")
        }
        "if_statement" => text(field(node, &["condition"])).starts_with("__name__"),
        "expression_statement" => parts(node).first().is_some_and(|only| only.kind() == "string"),
        _ => false,
    }
}
