//! The nodes of every language's grammar, sorted into the few kinds that the operators care about.
//!
//! The names of nodes and of their fields are those of the tree-sitter grammars. Only this file
//! should know them.

use tree_sitter::Node;

/// What a node is, in whichever language.
#[derive(Clone, Copy, PartialEq)]
pub enum NodeKind {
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
    /// An `if`, as a statement or as an expression.
    Branch,
    /// A `for` loop.
    Loop,
    /// A declaration in C or C++. Each variable in it that is given a value is an `Assignment`.
    Declaration,
    Return,
    Number,
    String,
    Boolean,
    Other,
}

pub fn kind(node: Node) -> NodeKind {
    // Keywords are nodes without a name, and some are spelled like a kind of node.
    if !node.is_named() {
        return NodeKind::Other;
    }
    match node.kind() {
        "function_item" | "function_definition" => NodeKind::Function,
        "block" | "compound_statement" => NodeKind::Block,
        "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => {
            NodeKind::Binary
        }
        "unary_expression" | "unary_operator" | "not_operator" => NodeKind::Unary,
        "let_declaration"
        | "init_declarator"
        | "assignment"
        | "assignment_expression"
        | "augmented_assignment"
        | "compound_assignment_expr" => NodeKind::Assignment,
        "update_expression" => NodeKind::Step,
        "range_expression" => NodeKind::Range,
        "call_expression" | "call" => NodeKind::Call,
        "tuple_expression" | "tuple" | "expression_list" | "list" | "array_expression" => {
            NodeKind::Sequence
        }
        "if_expression" | "if_statement" | "elif_clause" | "conditional_expression" => {
            NodeKind::Branch
        }
        "for_expression" | "for_statement" | "for_range_loop" => NodeKind::Loop,
        "declaration" => NodeKind::Declaration,
        "return_statement" | "return_expression" => NodeKind::Return,
        "integer_literal" | "float_literal" | "number_literal" | "integer" | "float" => {
            NodeKind::Number
        }
        "string_literal" | "string" => NodeKind::String,
        "boolean_literal" | "true" | "false" => NodeKind::Boolean,
        _ => NodeKind::Other,
    }
}

/// The part of the source that a node covers.
pub fn text<'s>(node: Node, source: &'s str) -> &'s str {
    &source[node.byte_range()]
}

/// A node's named children, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// A node's children that have no name: its operators, brackets and keywords.
pub fn symbols(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).filter(|child| !child.is_named()).collect()
}

/// The child under the first of these field names that the node has.
fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// What an assignment, a declaration or a loop gives a value to.
pub fn target(assignment: Node) -> Option<Node> {
    field(assignment, &["left", "pattern", "declarator"])
}

/// The value that an assignment gives, or that a loop goes through.
pub fn value(assignment: Node) -> Option<Node> {
    field(assignment, &["right", "value"])
}

/// The list of a function's parameters.
pub fn parameters(function: Node) -> Option<Node> {
    let signature = field(function, &["declarator"]).unwrap_or(function);
    field(signature, &["parameters"])
}

/// Whether an assignment also declares its variable, as `let` does.
pub fn declares(assignment: Node) -> bool {
    matches!(assignment.kind(), "let_declaration" | "init_declarator")
}

/// The name that a node defines, if it is a function, a constant or an assignment.
pub fn name_defined_by<'s>(node: Node, source: &'s str) -> Option<&'s str> {
    let name = match (kind(node), node.kind()) {
        (NodeKind::Function, _) | (_, "const_item" | "static_item") => defined_name(node)?,
        (NodeKind::Assignment, _) => target(node)?,
        _ => return None,
    };
    // A declarator may have more in it, as in `table[8]`.
    crate::language::words(text(name, source)).next()
}

/// The expressions whose values a node uses: operands, arguments, an index, or what it assigns or gives.
pub fn operands(node: Node) -> Vec<Node> {
    match (kind(node), node.kind()) {
        (NodeKind::Binary | NodeKind::Range | NodeKind::Return | NodeKind::Sequence, _)
        | (_, "slice" | "subscript_argument_list") => parts(node),
        (NodeKind::Call, _) => CallParts::of(node).map(|call| call.arguments).unwrap_or_default(),
        (NodeKind::Assignment | NodeKind::Loop, _) => value(node).into_iter().collect(),
        (_, "subscript" | "subscript_expression" | "index_expression") => {
            parts(node).into_iter().skip(1).filter(|&it| is_an_expression(it)).collect()
        }
        // A block in Rust may end with its value.
        (NodeKind::Block, _) => {
            parts(node).pop().into_iter().filter(|&it| is_an_expression(it)).collect()
        }
        _ => Vec::new(),
    }
}

fn is_an_expression(node: Node) -> bool {
    is_variable(node)
        || matches!(kind(node), NodeKind::Binary | NodeKind::Unary | NodeKind::Call)
        || matches!(node.kind(), "subscript" | "subscript_expression" | "index_expression")
}

/// The expression of a statement that is nothing more, and that assigns nothing.
pub fn lone_expression(statement: Node) -> Option<Node> {
    let [expression] = parts(statement)[..] else { return None };
    let is_lone =
        statement.kind() == "expression_statement" && kind(expression) != NodeKind::Assignment;
    if is_lone { Some(expression) } else { None }
}

/// The test of a branch.
pub fn condition(branch: Node) -> Option<Node> {
    // Python's `a if test else b` has no field names.
    field(branch, &["condition"]).or(parts(branch).get(1).copied())
}

/// Whether a node includes the round brackets that are around it.
pub fn is_bracketed(node: Node) -> bool {
    matches!(node.kind(), "parenthesized_expression" | "condition_clause")
}

pub fn is_comparison(node: Node) -> bool {
    node.kind() == "comparison_operator"
        || symbols(node).iter().any(|it| matches!(it.kind(), "<" | "<=" | ">" | ">=" | "==" | "!="))
}

/// Whether a statement declares a variable.
pub fn is_declaration(statement: Node) -> bool {
    matches!(statement.kind(), "let_declaration" | "declaration")
}

/// Whether a statement is there for its effect: an expression, an assignment or an `if`.
pub fn is_update(statement: Node) -> bool {
    matches!(statement.kind(), "expression_statement" | "if_statement")
}

/// Whether a statement is `break` or `continue`.
pub fn is_jump(statement: Node) -> bool {
    matches!(statement.kind(), "break_statement" | "continue_statement")
}

/// Whether a node is a member that is reached through a pointer, such as `args->x`.
pub fn is_pointer_member(node: Node) -> bool {
    node.kind() == "field_expression"
        && field(node, &["operator"]).is_some_and(|operator| operator.kind() == "->")
}

/// Whether a node names a variable. In C, `args->x` is to all intents one variable.
pub fn is_variable(node: Node) -> bool {
    if is_pointer_member(node) {
        return true;
    }
    if node.kind() != "identifier" {
        return false;
    }
    let Some(parent) = node.parent() else { return true };
    let names_something_else = field(parent, &["function", "attribute", "name"]) == Some(node);
    !is_pointer_member(parent) && !names_something_else
}

/// The parts of a call such as `x.max(y)` or `math.floor(x)`.
pub struct CallParts<'t> {
    /// All that stands before the arguments: `x.max`.
    pub function: Node<'t>,
    /// The function's own name: `max`.
    pub name: Node<'t>,
    /// The value or the module before the dot: `x`.
    pub receiver: Option<Node<'t>>,
    pub arguments: Vec<Node<'t>>,
}

impl<'t> CallParts<'t> {
    pub fn of(call: Node<'t>) -> Option<CallParts<'t>> {
        let function = field(call, &["function"])?;
        Some(CallParts {
            function,
            name: field(function, &["field", "attribute", "name"]).unwrap_or(function),
            receiver: field(function, &["value", "object"]),
            arguments: field(call, &["arguments"]).map(parts).unwrap_or_default(),
        })
    }

    /// Whether the function is written as an attribute in Python, as `math.floor` is.
    pub fn is_attribute(&self) -> bool {
        self.function.kind() == "attribute"
    }
}

/// Every node under `top` that `solve` could run, parents first. Types are left out.
pub fn live_nodes<'t>(top: Node<'t>, source: &str) -> Vec<Node<'t>> {
    let mut live = Vec::new();
    let mut pending = vec![top];
    while let Some(node) = pending.pop() {
        if is_inert(node, source) {
            continue;
        }
        live.push(node);
        let its_type = field(node, &["type", "return_type"]);
        pending.extend(parts(node).into_iter().rev().filter(|part| Some(*part) != its_type));
    }
    live
}

/// Whether a node is an import, an attribute, a macro, a docstring, a print, an error or its
/// message, a test or `main`. Mutants of these would all survive.
fn is_inert(node: Node, source: &str) -> bool {
    match node.kind() {
        "attribute_item"
        | "inner_attribute_item"
        | "use_declaration"
        | "macro_invocation"
        | "macro_definition"
        | "preproc_include"
        | "using_declaration"
        | "static_assert_declaration"
        | "throw_statement"
        | "import_statement"
        | "import_from_statement"
        | "assert_statement"
        | "raise_statement"
        | "decorator" => true,
        "function_item" | "function_definition" | "mod_item" => {
            let is_main = defined_name(node).is_some_and(|name| text(name, source) == "main");
            is_main || starts_with(node.prev_named_sibling(), "#[cfg(test)]", source)
        }
        "if_statement" => starts_with(field(node, &["condition"]), "__name__", source),
        "expression_statement" => {
            parts(node).first().is_some_and(|&only| is_only_words(only, source))
        }
        "call_expression" | "call" => {
            is_only_words(node, source) || text(node, source).starts_with("Err(")
        }
        "arguments" => {
            let function = node.parent().and_then(CallParts::of);
            function.is_some_and(|call| TAKE_A_MESSAGE.contains(&text(call.name, source)))
        }
        _ => false,
    }
}

/// Functions that print, by their own names, and the objects whose every method does.
const PRINT: [&str; 9] =
    ["print", "pprint", "printf", "fprintf", "puts", "fputs", "putchar", "perror", "fflush"];
const PRINT_THROUGH: [&str; 7] =
    ["logging", "logger", "log", "warnings", "sys.stdout", "sys.stderr", "pprint"];
/// Rust's functions whose argument is the message of an error.
const TAKE_A_MESSAGE: [&str; 3] = ["expect", "ok_or", "ok_or_else"];

/// Whether an expression is a docstring, or does nothing but print.
fn is_only_words(expression: Node, source: &str) -> bool {
    let own = text(expression, source);
    if let Some(call) = CallParts::of(expression) {
        let receiver = call.receiver.map(|receiver| text(receiver, source));
        let prints_through =
            call.is_attribute() && receiver.is_some_and(|it| PRINT_THROUGH.contains(&it));
        return prints_through || PRINT.contains(&text(call.name, source));
    }
    let streams = ["cout", "cerr", "clog"];
    let macros = ["print!", "println!", "eprint!", "eprintln!", "dbg!"];
    matches!(expression.kind(), "string" | "concatenated_string")
        || own.contains("<<")
            && streams.iter().any(|it| own.trim_start_matches("std::").starts_with(it))
        || macros.iter().any(|it| own.starts_with(it))
}

/// Whether a statement has no effect on a result: it is a docstring, or only prints.
pub fn is_idle(statement: Node, source: &str) -> bool {
    statement.kind() == "expression_statement" && is_inert(statement, source)
}

/// The name of a function or a module. C has it inside the function's declarator.
pub fn defined_name(definition: Node) -> Option<Node> {
    match field(definition, &["declarator"]) {
        Some(declarator) => field(declarator, &["declarator"]),
        None => field(definition, &["name"]),
    }
}

/// Whether there is a node, and its text starts with `prefix`.
fn starts_with(node: Option<Node>, prefix: &str, source: &str) -> bool {
    node.is_some_and(|node| text(node, source).starts_with(prefix))
}
