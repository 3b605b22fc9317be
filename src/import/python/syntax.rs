//! Python's syntax tree, as tree-sitter parses it.

use tree_sitter::{Node, Parser, Tree};

/// Python source and its syntax tree.
pub struct PythonTree<'a> {
    source: &'a str,
    tree: Tree,
}

/// A node of a [`PythonTree`], which knows its own text.
#[derive(Clone, Copy)]
pub struct PythonNode<'a> {
    source: &'a str,
    node: Node<'a>,
}

impl<'a> PythonTree<'a> {
    /// Parses source that may have syntax errors. They become nodes of the tree.
    ///
    /// There is no tree only if the parser itself cannot be set up.
    pub fn parse(source: &'a str) -> Option<PythonTree<'a>> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).ok()?;
        Some(PythonTree { source, tree: parser.parse(source, None)? })
    }

    /// The tree, if the source has no syntax error.
    pub fn parse_valid(source: &'a str) -> Option<PythonTree<'a>> {
        PythonTree::parse(source).filter(|tree| !tree.root().contains_error())
    }

    /// The module, whose children are its statements.
    pub fn root(&self) -> PythonNode<'_> {
        PythonNode { source: self.source, node: self.tree.root_node() }
    }

    /// What the first statement holds: an expression, an assignment or a returned value.
    pub fn first_expression(&self) -> Option<PythonNode<'_>> {
        self.root().first_child()?.first_child()
    }
}

impl<'a> PythonNode<'a> {
    /// The name of the grammar's rule, such as `for_statement`.
    pub fn kind(self) -> &'static str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        &self.source[self.node.byte_range()]
    }

    /// The line that the node starts on, from 1.
    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    /// Whether this very node is a syntax error, or stands for something that is missing.
    pub fn is_error(self) -> bool {
        self.node.is_error() || self.node.is_missing()
    }

    pub fn contains_error(self) -> bool {
        self.node.has_error()
    }

    /// Whether this defines a function or a class, with or without decorators.
    pub fn is_definition(self) -> bool {
        self.kind().ends_with("_definition")
    }

    /// The child that the grammar gives this name, such as `left` or `body`.
    pub fn field(self, name: &str) -> Option<PythonNode<'a>> {
        Some(PythonNode { node: self.node.child_by_field_name(name)?, ..self })
    }

    /// The node's children, without punctuation and comments.
    pub fn children(self) -> Vec<PythonNode<'a>> {
        let mut cursor = self.node.walk();
        self.node
            .named_children(&mut cursor)
            .filter(|node| !matches!(node.kind(), "comment" | "line_continuation"))
            .map(|node| PythonNode { node, ..self })
            .collect()
    }

    pub fn first_child(self) -> Option<PythonNode<'a>> {
        self.children().first().copied()
    }

    /// The node and all nodes inside it, in the order of the source.
    pub fn subtree(self) -> Vec<PythonNode<'a>> {
        self.pruned_subtree(|_| false)
    }

    /// As [`PythonNode::subtree`], but without what is inside a node that `is_leaf`.
    ///
    /// The walk does not recurse, since a record chooses how deep its code is.
    pub fn pruned_subtree(self, is_leaf: impl Fn(PythonNode) -> bool) -> Vec<PythonNode<'a>> {
        let mut visited = Vec::new();
        let mut waiting = vec![self];
        while let Some(node) = waiting.pop() {
            visited.push(node);
            if !is_leaf(node) {
                waiting.extend(node.children().into_iter().rev());
            }
        }
        visited
    }

    /// The first identifier in the node. For a parameter, that is its name.
    pub fn first_identifier(self) -> Option<&'a str> {
        self.subtree().into_iter().find(|node| node.kind() == "identifier").map(PythonNode::text)
    }

    /// The arguments, if this is a call of `function`.
    pub fn arguments_of(self, function: &str) -> Option<Vec<PythonNode<'a>>> {
        if self.field("function")?.text() != function {
            return None;
        }
        Some(self.field("arguments")?.children())
    }
}
