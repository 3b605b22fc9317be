//! The names that a C or C++ solver's files define or import, taken together.

use std::collections::{HashMap, HashSet};

use super::classes::Classes;
use super::declarators::{
    declared_names, is_prototype, most_arguments, names_declared_by, path_of,
};
use crate::language::syntax::SyntaxNode;
use crate::language::uses::NamePath;

#[derive(Default)]
pub struct OwnNames<'a> {
    /// Each function that is no method, with the most arguments that any function of that name takes.
    pub functions: HashMap<&'a str, usize>,
    /// The types, namespaces, macros, constants and global variables.
    pub others: HashSet<&'a str>,
    pub classes: Classes<'a>,
    /// What `using std::sort` and `namespace s = std` make a name stand for.
    pub aliases: HashMap<&'a str, NamePath<'a>>,
    /// The namespace of each `using namespace`.
    pub open_namespaces: Vec<NamePath<'a>>,
    /// The macros that are defined as something other than 0.
    switches: HashSet<&'a str>,
}

impl<'a> OwnNames<'a> {
    /// `file` is the file's place among the solver's files.
    pub fn add_file(&mut self, file: usize, root: SyntaxNode<'a>) {
        self.classes.add_file(file, root);
        for node in root.subtree() {
            if node.kind() != "function_definition" || !self.classes.has_method(file, node) {
                self.add(node);
            }
        }
        for node in root.pruned_subtree(|node| node.kind() == "compound_statement") {
            if node.kind() == "declaration" {
                // A prototype may be that of a library's function.
                let variables =
                    node.fields("declarator").into_iter().filter(|it| !is_prototype(*it));
                self.others.extend(variables.flat_map(declared_names));
            }
        }
    }

    fn add(&mut self, node: SyntaxNode<'a>) -> Option<()> {
        match node.kind() {
            "function_definition" => {
                let declarator = node.field("declarator")?;
                let most = self.functions.entry(declared_names(declarator).pop()?).or_default();
                *most = most_arguments(declarator).max(*most);
            }
            "type_definition" => self.others.extend(names_declared_by(node)),
            "preproc_def" | "preproc_function_def" => {
                let name = node.field("name")?.text();
                self.others.insert(name);
                if node.field("value").is_none_or(|value| !value.text().trim().starts_with('0')) {
                    self.switches.insert(name);
                }
            }
            "enumerator" | "alias_declaration" | "namespace_definition" => {
                // Code may add to `std`, as it does to make a type hashable.
                self.others
                    .extend(path_of(node.field("name")?).into_iter().filter(|it| *it != "std"));
            }
            kind if is_a_type(kind) && node.field("body").is_some() => {
                self.others.extend(path_of(node.field("name")?).pop());
            }
            "namespace_alias_definition" => {
                self.aliases.insert(node.field("name")?.text(), path_of(node.children().pop()?));
            }
            "using_declaration" => {
                let path = path_of(node.children().pop()?);
                if node.text().split_whitespace().nth(1) == Some("namespace") {
                    self.open_namespaces.push(path);
                } else {
                    self.aliases.insert(path.last()?, path);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Whether the name is the solver's own outside any class. With more `arguments` than its own
    /// function takes, a call is of a library's overload.
    pub fn has(&self, name: &str, arguments: usize) -> bool {
        self.others.contains(name)
            || self.functions.get(name).is_some_and(|&most| arguments <= most)
    }

    /// The children of a node, without the branch of `#if 0` or of an `#ifdef DEBUG` that is off.
    pub fn compiled_children(&self, node: SyntaxNode<'a>) -> Vec<SyntaxNode<'a>> {
        if !matches!(node.kind(), "preproc_if" | "preproc_ifdef" | "preproc_elif") {
            return node.children();
        }
        let Some(test) = node.field("condition").or(node.field("name")) else { return Vec::new() };
        let is_on = match test.first_identifier() {
            // The compiler defines names such as `__cplusplus`.
            Some(name) => name.starts_with("__") || self.switches.contains(name),
            None => test.text() != "0",
        };
        let is_negated = node.text().starts_with("#ifndef") || test.text().starts_with('!');
        // After `#ifndef X`, the branch itself often defines X.
        if is_on || is_negated {
            node.children_except(&["condition", "name", "alternative"])
        } else {
            node.fields("alternative")
        }
    }
}

pub fn is_a_type(kind: &str) -> bool {
    matches!(kind, "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier")
}
