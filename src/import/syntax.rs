//! Python's syntax tree.

use tree_sitter::{Node, Parser, Tree};

pub struct Syntax<'a> {
    source: &'a str,
    tree: Tree,
}

/// A node that knows its text.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    source: &'a str,
    node: Node<'a>,
}

impl<'a> Syntax<'a> {
    pub fn new(source: &'a str) -> Option<Syntax<'a>> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).ok()?;
        Some(Syntax { source, tree: parser.parse(source, None)? })
    }

    /// Only if the source has no syntax error.
    pub fn valid(source: &'a str) -> Option<Syntax<'a>> {
        Syntax::new(source).filter(|syntax| !syntax.tree.root_node().has_error())
    }

    pub fn root(&self) -> Part<'_> {
        Part { source: self.source, node: self.tree.root_node() }
    }
}

impl<'a> Part<'a> {
    pub fn kind(self) -> &'static str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        &self.source[self.node.byte_range()]
    }

    /// From 1.
    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    pub fn is_faulty(self) -> bool {
        self.node.is_error() || self.node.is_missing()
    }

    pub fn holds_a_fault(self) -> bool {
        self.node.has_error()
    }

    pub fn field(self, name: &str) -> Option<Part<'a>> {
        Some(Part { node: self.node.child_by_field_name(name)?, ..self })
    }

    /// Without punctuation and comments.
    pub fn children(self) -> Vec<Part<'a>> {
        let mut cursor = self.node.walk();
        let nodes = self.node.named_children(&mut cursor);
        let nodes = nodes.filter(|node| !matches!(node.kind(), "comment" | "line_continuation"));
        nodes.map(|node| Part { node, ..self }).collect()
    }

    pub fn first(self) -> Option<Part<'a>> {
        self.children().first().copied()
    }

    /// Itself and all that it holds, in the order of the source, but nothing inside what is
    /// `closed`. It does not recurse, since a record chooses how deep its code is.
    pub fn walk(self, closed: impl Fn(Part) -> bool) -> Vec<Part<'a>> {
        let (mut all, mut waiting) = (Vec::new(), vec![self]);
        while let Some(part) = waiting.pop() {
            all.push(part);
            if !closed(part) {
                waiting.extend(part.children().into_iter().rev());
            }
        }
        all
    }

    pub fn all(self) -> Vec<Part<'a>> {
        self.walk(|_| false)
    }

    /// The arguments, if this is a call of `function`.
    pub fn call_of(self, function: &str) -> Option<Vec<Part<'a>>> {
        self.field("function").filter(|called| called.text() == function)?;
        Some(self.field("arguments")?.children())
    }
}
