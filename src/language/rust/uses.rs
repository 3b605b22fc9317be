//! The names from libraries that a Rust solver's function can reach.

use super::own_names::{OwnNames, compiled_children, path_of};
use crate::language::support::LanguageSupport;
use crate::language::syntax::SyntaxNode;
use crate::language::uses::{
    self, Definition, Item, LibraryUse, MAX_DEPTH, NamePath, SolverFile, UseKind,
};

/// The nodes at whose end the variables that they bind go out of scope.
const SCOPES: &str = "block closure_expression for_expression function_item if_expression match_arm while_expression";
/// The types, traits and variants that need no `use`.
const STD_PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err \
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Into IntoIterator Iterator None Ok \
    Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom \
    TryInto Vec";

/// `support` gives the tokens of macros, which the grammar does not parse.
pub fn find(support: &dyn LanguageSupport, files: &[SolverFile], entry: &str) -> Vec<LibraryUse> {
    let trees =
        uses::parse_all(&tree_sitter_rust::LANGUAGE.into(), files.iter().map(|file| file.text));
    let mut own = OwnNames::default();
    for tree in &trees {
        own.add_file(tree.root());
    }
    let mut definitions = Vec::new();
    for (file, tree) in trees.iter().enumerate() {
        for Item { code, reached_by } in items(&own, tree.root()) {
            if !uses::is_given(files, file, code) {
                let definition = Definition { reached_by, ..Definition::default() };
                let mut reader =
                    Reader { support, own: &own, file, locals: Vec::new(), definition };
                reader.read(code, 0);
                definitions.push(reader.definition);
            }
        }
    }
    // The function may be another's under an alias: `use helper::run as solve`.
    let mentions = own.resolve(vec![entry]).into_iter().collect();
    definitions.push(Definition { mentions, ..Definition::default() });
    uses::reached_from(entry, definitions)
}

/// The definitions of a file.
fn items<'a>(own: &OwnNames<'a>, root: SyntaxNode<'a>) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let mut waiting = compiled_children(root);
    while let Some(code) = waiting.pop() {
        let members = code.field("body").map(compiled_children).unwrap_or_default();
        match code.kind() {
            "mod_item" => waiting.extend(members),
            "impl_item" | "trait_item" => {
                let mut own_type = last_part(code.field("type"));
                own_type.retain(|name| own.items.contains(name));
                // The methods of a library's trait are called unseen, as `cmp` is by `<`.
                let is_called_unseen = !own_type.is_empty()
                    && last_part(code.field("trait")).iter().any(|name| !own.items.contains(name));
                for code in members {
                    let mut reached_by = own_type.clone();
                    let name = last_part(code.field("name"));
                    // The `fmt` of `Display` or `Debug` is only for printing.
                    if !is_called_unseen || name == ["fmt"] {
                        reached_by.extend(name);
                    }
                    items.push(Item { code, reached_by });
                }
            }
            _ => items.push(Item { code, reached_by: last_part(code.field("name")) }),
        }
    }
    items.retain(|item| !item.reached_by.is_empty());
    for item in items.iter_mut().filter(|item| has_the_c_abi(item.code)) {
        item.reached_by.clear();
    }
    items
}

/// Whether a function is `extern`, as the C entry point is under any name.
fn has_the_c_abi(function: SyntaxNode) -> bool {
    let parts = function.children();
    parts.iter().any(|it| it.kind() == "function_modifiers" && it.text().contains("extern"))
}

/// The last part of a path, if there is a path.
fn last_part(path: Option<SyntaxNode<'_>>) -> Vec<&str> {
    Vec::from_iter(path.and_then(|path| path_of(path).pop()))
}

/// Reads one definition.
struct Reader<'r, 'a> {
    support: &'r dyn LanguageSupport,
    own: &'r OwnNames<'a>,
    file: usize,
    /// The parameters and variables that are in scope.
    locals: Vec<&'a str>,
    definition: Definition<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn read(&mut self, node: SyntaxNode<'a>, depth: usize) {
        if depth > MAX_DEPTH {
            return;
        }
        let outer_locals = self.locals.len();
        let mut inside = compiled_children(node);
        match node.kind() {
            "use_declaration" | "lifetime" | "label" | "token_tree_pattern" | "ERROR" => return,
            "token_tree" => return self.read_macro(node),
            "identifier" | "type_identifier" | "scoped_identifier" | "scoped_type_identifier" => {
                self.note_name(path_of(node), node.line());
                inside = node.pruned_subtree(|it| it.kind() == "type_arguments");
                inside.retain(|it| it.kind() == "type_arguments");
            }
            "call_expression" => {
                let callee = node.field("function").map(|it| it.field("function").unwrap_or(it));
                if let Some(method) = callee.and_then(|callee| callee.field("field")) {
                    self.note_method(method.text(), method.line());
                }
            }
            // The value comes first, since `let max = max(a, b)` calls the earlier `max`.
            "let_declaration" | "let_condition" | "for_expression" => {
                for value in node.fields("value") {
                    self.read(value, depth + 1);
                }
                self.bind(node.field("pattern"));
                inside = node.children_except(&["value"]);
            }
            "parameter" => self.bind(node.field("pattern")),
            "match_pattern" => self.bind(node.first_child()),
            "closure_parameters" => self.bind(Some(node)),
            "function_item" | "function_signature_item" => inside = node.children_except(&["name"]),
            _ => {}
        }
        for child in inside {
            self.read(child, depth + 1);
        }
        if SCOPES.split_whitespace().any(|kind| kind == node.kind()) {
            self.locals.truncate(outer_locals);
        }
    }

    fn bind(&mut self, pattern: Option<SyntaxNode<'a>>) {
        for node in pattern.map(SyntaxNode::subtree).unwrap_or_default() {
            if matches!(node.kind(), "identifier" | "shorthand_field_identifier") {
                self.locals.push(node.text());
            }
        }
    }

    /// Reads a macro's body or arguments. A name there is a use only if it is called or has a module.
    fn read_macro(&mut self, tokens: SyntaxNode<'a>) {
        for name in uses::names_in_macro(tokens.text(), &self.support.tokens(tokens.text())) {
            let line = tokens.line() + name.line_offset;
            if name.is_member {
                if name.is_called {
                    self.note_method(name.path[0], line);
                }
            } else if name.is_called || name.path.len() > 1 || self.own.has(&name.path) {
                self.note_name(name.path, line);
            }
        }
    }

    fn note_method(&mut self, name: &'a str, line: usize) {
        if self.own.methods.contains(name) {
            self.definition.mentions.insert(name);
        } else {
            self.note(&[name], UseKind::Method, line);
        }
    }

    fn note_name(&mut self, written: NamePath<'a>, line: usize) {
        if written.len() == 1 && self.locals.contains(&written[0]) {
            return;
        }
        let path = self.own.resolve(written);
        // In `T::sort(v)`, the solver's own trait may give a method to a library's type.
        let is_own_method = path.len() == 2 && self.own.methods.contains(path[1]);
        if self.own.has(&path) || is_own_method {
            self.definition.mentions.extend(&path);
            if self.own.has(&path) {
                return;
            }
        }
        self.note(if is_own_method { &path[..1] } else { &path }, UseKind::Named, line);
        let mut globs: Vec<NamePath> =
            self.own.globs.iter().map(|glob| self.own.resolve(glob.clone())).collect();
        globs.retain(|glob| !self.own.has(glob));
        // A type that nothing else accounts for is from the one module that is imported whole.
        let is_from_the_glob = globs.len() == 1
            && path[0].starts_with(char::is_uppercase)
            && !STD_PRELUDE.split_whitespace().any(|name| name == path[0]);
        for glob in globs {
            let unsure = UseKind::MaybeIn { module_parts: glob.len() };
            let kind = if is_from_the_glob { UseKind::Named } else { unsure };
            self.note(&[&glob[..], &path[..1]].concat(), kind, line);
        }
    }

    fn note(&mut self, path: &[&str], kind: UseKind, line: usize) {
        self.definition.uses.push(LibraryUse::new(path, kind, self.file, line));
    }
}
