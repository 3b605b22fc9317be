//! A syntax tree in any language, as tree-sitter parses it.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

/// Source text and its syntax tree.
pub struct SyntaxTree<'a> {
    source: &'a str,
    tree: Tree,
}

/// A node of a [`SyntaxTree`], which knows its own text.
#[derive(Clone, Copy)]
pub struct SyntaxNode<'a> {
    source: &'a str,
    node: Node<'a>,
}

impl<'a> SyntaxTree<'a> {
    /// Parses source that may have syntax errors. They become nodes of the tree.
    ///
    /// There is no tree only if the parser itself cannot be set up.
    pub fn parse(grammar: &tree_sitter::Language, source: &'a str) -> Option<SyntaxTree<'a>> {
        let mut parser = Parser::new();
        parser.set_language(grammar).ok()?;
        Some(SyntaxTree { source, tree: parser.parse(source, None)? })
    }

    pub fn root(&self) -> SyntaxNode<'_> {
        SyntaxNode { source: self.source, node: self.tree.root_node() }
    }
}

impl<'a> SyntaxNode<'a> {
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

    /// The child that the grammar gives this name, such as `left` or `body`.
    pub fn field(self, name: &str) -> Option<SyntaxNode<'a>> {
        Some(SyntaxNode { node: self.node.child_by_field_name(name)?, ..self })
    }

    /// The node's children, without punctuation and comments.
    pub fn children(self) -> Vec<SyntaxNode<'a>> {
        let mut cursor = self.node.walk();
        self.node
            .named_children(&mut cursor)
            .filter(|node| {
                !matches!(
                    node.kind(),
                    "comment" | "line_comment" | "block_comment" | "line_continuation"
                )
            })
            .map(|node| SyntaxNode { node, ..self })
            .collect()
    }

    pub fn first_child(self) -> Option<SyntaxNode<'a>> {
        self.children().first().copied()
    }

    /// The node and all nodes inside it, in the order of the source.
    pub fn subtree(self) -> Vec<SyntaxNode<'a>> {
        self.pruned_subtree(|_| false)
    }

    /// As [`SyntaxNode::subtree`], but without what is inside a node that `is_leaf`.
    ///
    /// The walk does not recurse, since the code's author chooses how deep it is.
    pub fn pruned_subtree(self, is_leaf: impl Fn(SyntaxNode) -> bool) -> Vec<SyntaxNode<'a>> {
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
        self.subtree().into_iter().find(|node| node.kind() == "identifier").map(SyntaxNode::text)
    }

    /// Where the node is in the source, in bytes.
    pub fn span(self) -> Range<usize> {
        self.node.byte_range()
    }

    /// Every child that the grammar gives this name.
    pub fn fields(self, name: &str) -> Vec<SyntaxNode<'a>> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children_by_field_name(name, &mut cursor);
        nodes.map(|node| SyntaxNode { node, ..self }).collect()
    }

    /// The node's children, without those that have these names.
    pub fn children_except(self, names: &[&str]) -> Vec<SyntaxNode<'a>> {
        let left_out: Vec<SyntaxNode> = names.iter().flat_map(|name| self.fields(name)).collect();
        let mut children = self.children();
        children.retain(|child| left_out.iter().all(|other| other.node != child.node));
        children
    }
}
