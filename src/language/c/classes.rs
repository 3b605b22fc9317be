//! The members of a C or C++ solver's structs and classes, and where a bare name can mean one.

use std::ops::Range;

use super::declarators::{self, path_of};
use crate::language::syntax::SyntaxNode;
use crate::language::uses::NamePath;

#[derive(Default)]
pub struct Classes<'a> {
    all: Vec<Class<'a>>,
}

struct Class<'a> {
    name: Option<&'a str>,
    file: usize,
    /// The bytes of its body.
    body: Range<usize>,
    has_a_base: bool,
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    name: &'a str,
    /// False for a field such as a number or a flag.
    may_be_called: bool,
    /// The byte at which its declaration starts.
    start: usize,
}

impl<'a> Classes<'a> {
    pub fn add_file(&mut self, file: usize, root: SyntaxNode<'a>) {
        for node in root.subtree() {
            if let Some(body) = node.field("body")
                && body.kind() == "field_declaration_list"
            {
                self.all.push(Class {
                    name: node.field("name").and_then(|name| path_of(name).pop()),
                    file,
                    body: body.span(),
                    has_a_base: node.children().iter().any(|it| it.kind() == "base_class_clause"),
                    members: members_in(body),
                });
            }
        }
    }

    /// Whether a function's definition is that of a method, in its class or outside it.
    pub fn has_method(&self, file: usize, definition: SyntaxNode) -> bool {
        let names = declarators::names_declared_by(definition);
        let start = definition.span().start;
        self.all.iter().any(|class| match names[..] {
            [.., owner, _] => class.name == Some(owner),
            _ => class.file == file && class.members.iter().any(|member| member.start == start),
        })
    }

    /// Whether any class has a member of this name.
    pub fn has_member(&self, name: &str) -> bool {
        self.members().any(|member| member.name == name)
    }

    /// Whether any class has a method of this name, or a field that may hold a function.
    pub fn has_callable(&self, name: &str) -> bool {
        self.members().any(|member| member.name == name && member.may_be_called)
    }

    /// Whether a bare name at this byte of a file means a member. `defined` is the name of the
    /// definition that it is in, which has the class if that is a method such as `Stack::push`.
    pub fn is_in_scope(&self, name: &str, file: usize, byte: usize, defined: &NamePath) -> bool {
        for class in &self.all {
            let is_inside = (class.file == file && class.body.contains(&byte))
                || class.name.is_some_and(|class_name| defined.contains(&class_name));
            // Bases are not followed, so any class's member may be inherited.
            let is_inherited = is_inside && class.has_a_base && self.has_member(name);
            if is_inherited || (is_inside && class.members.iter().any(|it| it.name == name)) {
                return true;
            }
        }
        false
    }

    fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.all.iter().flat_map(|class| &class.members)
    }
}

/// The members that a class's body declares. A friend is none.
fn members_in(body: SyntaxNode<'_>) -> Vec<Member<'_>> {
    let mut members = Vec::new();
    for node in body
        .pruned_subtree(|it| it.field("declarator").is_some() || it.kind() == "friend_declaration")
    {
        let type_kind = node.field("type").map(SyntaxNode::kind);
        let is_plain = matches!(type_kind, Some("primitive_type" | "sized_type_specifier"));
        for declarator in node.fields("declarator") {
            let may_be_called = !is_plain || declarators::function_declarator(declarator).is_some();
            for name in declarators::declared_names(declarator) {
                members.push(Member { name, may_be_called, start: node.span().start });
            }
        }
    }
    members
}
