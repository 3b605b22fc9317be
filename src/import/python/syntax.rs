//! Python's syntax tree, as tree-sitter parses it.

use crate::language::{SyntaxNode, SyntaxTree};

/// Python source and its syntax tree.
pub struct PythonTree<'a>(SyntaxTree<'a>);

/// A node of a [`PythonTree`].
pub type PythonNode<'a> = SyntaxNode<'a>;

impl<'a> PythonTree<'a> {
    /// Parses source that may have syntax errors. They become nodes of the tree.
    ///
    /// There is no tree only if the parser itself cannot be set up.
    pub fn parse(source: &'a str) -> Option<PythonTree<'a>> {
        SyntaxTree::parse(&tree_sitter_python::LANGUAGE.into(), source).map(PythonTree)
    }

    /// The tree, if the source has no syntax error.
    pub fn parse_valid(source: &'a str) -> Option<PythonTree<'a>> {
        PythonTree::parse(source).filter(|tree| !tree.root().contains_error())
    }

    /// The module, whose children are its statements.
    pub fn root(&self) -> PythonNode<'_> {
        self.0.root()
    }

    /// What the first statement holds: an expression, an assignment or a returned value.
    pub fn first_expression(&self) -> Option<PythonNode<'_>> {
        self.root().first_child()?.first_child()
    }
}

impl<'a> PythonNode<'a> {
    /// Whether this defines a function or a class, with or without decorators.
    pub fn is_definition(self) -> bool {
        self.kind().ends_with("_definition")
    }

    /// The arguments, if this is a call of `function`.
    pub fn arguments_of(self, function: &str) -> Option<Vec<PythonNode<'a>>> {
        if self.field("function")?.text() != function {
            return None;
        }
        Some(self.field("arguments")?.children())
    }
}
