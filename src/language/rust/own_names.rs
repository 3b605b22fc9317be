//! The names that a Rust solver's files define or import, taken together.

use std::collections::{HashMap, HashSet};

use crate::language::syntax::SyntaxNode;
use crate::language::uses::{MAX_DEPTH, NamePath};

/// How many aliases of aliases are followed.
const MAX_ALIASES: usize = 16;

#[derive(Default)]
pub struct OwnNames<'a> {
    /// The functions, types, traits, constants, variants and macros.
    pub items: HashSet<&'a str>,
    pub modules: HashSet<&'a str>,
    pub methods: HashSet<&'a str>,
    /// What `use` makes each name stand for.
    aliases: HashMap<&'a str, NamePath<'a>>,
    /// The path of each `use path::*`.
    pub globs: Vec<NamePath<'a>>,
}

impl<'a> OwnNames<'a> {
    pub fn add_file(&mut self, root: SyntaxNode<'a>) {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            let name = node.field("name").map(SyntaxNode::text);
            match node.kind() {
                "use_declaration" => self.add_use(node.fields("argument"), &[], 0),
                "mod_item" => self.modules.extend(name),
                "macro_definition" | "enum_variant" | "type_parameter" | "const_parameter" => {
                    self.items.extend(name)
                }
                // A function that is only declared, as in `extern "C"`, is a library's.
                "function_signature_item" => {}
                kind if kind.ends_with("_item") => self.items.extend(name),
                _ => {}
            }
            if !matches!(node.kind(), "impl_item" | "trait_item") {
                waiting.extend(compiled_children(node));
                continue;
            }
            waiting.extend(node.field("type_parameters"));
            for member in node.field("body").map(compiled_children).unwrap_or_default() {
                self.methods.extend(member.field("name").map(SyntaxNode::text));
                waiting.extend(member.children());
            }
        }
    }

    fn add_use(&mut self, trees: Vec<SyntaxNode<'a>>, prefix: &[&'a str], depth: usize) {
        for tree in trees {
            let written = match tree.kind() {
                "use_list" => NamePath::new(),
                "scoped_use_list" | "use_as_clause" => {
                    tree.field("path").map(path_of).unwrap_or_default()
                }
                _ => path_of(tree),
            };
            let mut path = [prefix, &written].concat();
            path.retain(|&part| part != "self");
            match tree.kind() {
                _ if depth > MAX_DEPTH => {}
                "use_list" => self.add_use(tree.children(), &path, depth + 1),
                "scoped_use_list" => self.add_use(tree.fields("list"), &path, depth + 1),
                "use_wildcard" => self.globs.push(path),
                _ => {
                    let alias = tree.field("alias").map(SyntaxNode::text);
                    if let Some(name) = alias.or(path.last().copied()) {
                        self.aliases.insert(name, path);
                    }
                }
            }
        }
    }

    /// A path with its aliases followed, and without the solver's own modules at its start.
    pub fn resolve(&self, mut path: NamePath<'a>) -> NamePath<'a> {
        for _ in 0..MAX_ALIASES {
            let Some(&first) = path.first() else { break };
            if path.len() > 1 && self.is_a_module(first) {
                path.remove(0);
            } else if !self.items.contains(first)
                && let Some(target) = self.aliases.get(first)
            {
                path.splice(..1, target.iter().copied());
            } else if path.len() > 1 && matches!(first, "core" | "alloc") {
                path[0] = "std";
            }
        }
        path
    }

    /// Whether a resolved path is the solver's own.
    pub fn has(&self, path: &[&str]) -> bool {
        path.first()
            .is_none_or(|&it| it == "Self" || self.items.contains(it) || self.is_a_module(it))
    }

    fn is_a_module(&self, name: &str) -> bool {
        matches!(name, "crate" | "self" | "super") || self.modules.contains(name)
    }
}

/// The children of a node, without attributes, and without what is compiled only for `cargo test`.
pub fn compiled_children(node: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    let mut children = Vec::new();
    let mut is_a_test = false;
    for child in node.children() {
        if child.kind().ends_with("attribute_item") {
            is_a_test |= matches!(&*child.text().replace(' ', ""), "#[test]" | "#[cfg(test)]");
        } else if !std::mem::take(&mut is_a_test) {
            children.push(child);
        }
    }
    children
}

/// The parts of a path, without its generic arguments.
pub fn path_of(path: SyntaxNode<'_>) -> NamePath<'_> {
    let mut parts = NamePath::new();
    for node in path.pruned_subtree(|node| node.kind() == "type_arguments") {
        match node.kind() {
            "array_type" => parts.push("slice"),
            // The type of a slice's items is no part of `<[i64]>::sort`.
            "type_identifier" | "primitive_type" if parts.last() == Some(&"slice") => {}
            "identifier" | "type_identifier" | "primitive_type" | "crate" | "self" | "super" => {
                parts.push(node.text());
            }
            _ => {}
        }
    }
    parts
}
