//! The names from libraries that a C or C++ solver's function can reach.

use super::declarators::{self, names_declared_by, path_of};
use super::own_names::{self, OwnNames};
use super::variant::Variant;
use crate::language::support::LanguageSupport;
use crate::language::syntax::SyntaxNode;
use crate::language::uses::{
    self, Definition, Item, LibraryUse, MAX_DEPTH, NamePath, SolverFile, UseKind,
};
use crate::value::DEFAULT_ENTRY;

/// The nodes at whose end the variables that they declare go out of scope.
const SCOPES: &str = "catch_clause compound_statement field_declaration_list for_range_loop \
    for_statement function_definition if_statement lambda_expression switch_statement \
    while_statement";

/// `support` gives the tokens of macros, which the grammar leaves as text.
pub fn find(
    support: &dyn LanguageSupport,
    variant: Variant,
    files: &[SolverFile],
    entry: &str,
) -> Vec<LibraryUse> {
    let mut own = OwnNames::default();
    let grammar = match variant {
        Variant::C => tree_sitter_c::LANGUAGE,
        Variant::Cpp => {
            // Even without `using`, C++ finds `sort(v.begin(), v.end())` by its arguments' types.
            own.open_namespaces.push(vec!["std"]);
            tree_sitter_cpp::LANGUAGE
        }
    };
    let trees = uses::parse_all(&grammar.into(), files.iter().map(|file| file.text));
    for (file, tree) in trees.iter().enumerate() {
        own.add_file(file, tree.root());
        if tree.root().contains_error() {
            // A macro can hide a definition from the grammar.
            for name in support.definitions(files[file].text) {
                own.functions.entry(name).or_insert(usize::MAX);
            }
        }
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
    uses::reached_from(entry, definitions)
}

/// The definitions of a file.
fn items<'a>(own: &OwnNames<'a>, root: SyntaxNode<'a>) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    // Here `reached_by` has the class that the code is in.
    let mut waiting = vec![Item { code: root, reached_by: Vec::new() }];
    while let Some(Item { code, reached_by: mut class }) = waiting.pop() {
        let name = code.field("name").map(path_of).unwrap_or_default();
        match code.kind() {
            "function_definition" if is_for_printing(code) => {}
            "function_definition" => {
                // An operator has no name, so its class alone reaches it.
                class.extend(names_declared_by(code));
                items.push(Item { code, reached_by: class });
            }
            "preproc_def" | "preproc_function_def" | "alias_declaration" => {
                items.push(Item { code, reached_by: name });
            }
            "base_class_clause" => items.push(Item { code, reached_by: class }),
            "declaration" | "field_declaration" | "type_definition" => {
                for declarator in code.fields("declarator") {
                    if !declarators::is_prototype(declarator) {
                        items.push(Item {
                            code,
                            reached_by: declarators::declared_names(declarator),
                        });
                    }
                }
                waiting.extend(code.field("type").map(|code| Item { code, reached_by: class }));
            }
            kind => {
                if own_names::is_a_type(kind) {
                    class = name;
                }
                for code in own.compiled_children(code) {
                    waiting.push(Item { code, reached_by: class.clone() });
                }
            }
        }
    }
    items.retain(|item| !item.reached_by.is_empty());
    for item in items.iter_mut().filter(|item| is_the_c_entry_point(item)) {
        item.reached_by.clear();
    }
    items
}

/// Whether a function is the `operator<<` that writes a value to a stream.
fn is_for_printing(function: SyntaxNode) -> bool {
    let declarator = function.field("declarator").map_or("", SyntaxNode::text);
    declarator.replace(' ', "").contains("operator<<") && declarator.contains("ostream")
}

fn is_the_c_entry_point(item: &Item) -> bool {
    item.reached_by == [DEFAULT_ENTRY]
        && item.code.field("declarator").is_some_and(|it| it.text().contains("solve_args"))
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
        let mut inside = self.own.compiled_children(node);
        match node.kind() {
            "using_declaration" | "namespace_alias_definition" | "ERROR" => return,
            "preproc_def" | "preproc_function_def" => return self.read_macro(node),
            "field_identifier" => self.definition.mentions.extend([node.text()]),
            "identifier" | "type_identifier" | "qualified_identifier" => {
                self.read_name(node, 0);
                inside = template_arguments(node);
            }
            "call_expression" => inside = self.read_callee(node).unwrap_or(inside),
            "lambda_capture_initializer" => self.locals.extend(node.first_identifier()),
            kind if kind.ends_with("declaration") || kind == "for_range_loop" => {
                self.locals.extend(names_declared_by(node));
            }
            _ => {}
        }
        for child in inside {
            self.read(child, depth + 1);
        }
        if SCOPES.split_whitespace().any(|kind| kind == node.kind()) {
            self.locals.truncate(outer_locals);
        }
    }

    /// Reads a name that is called with this many arguments, or with 0 if it is not called.
    fn read_name(&mut self, name: SyntaxNode<'a>, arguments: usize) {
        let path = path_of(name);
        let defined = &self.definition.reached_by;
        if let [bare] = path[..]
            && !self.locals.contains(&bare)
            && self.own.classes.is_in_scope(bare, self.file, name.span().start, defined)
        {
            self.definition.mentions.insert(bare);
        } else {
            self.note_name(path, arguments, name.line());
        }
    }

    /// Notes what a call calls, and gives the parts of the call that are still to be read.
    fn read_callee(&mut self, call: SyntaxNode<'a>) -> Option<Vec<SyntaxNode<'a>>> {
        let callee = call.field("function")?;
        let arguments = call.field("arguments")?;
        if callee.kind() == "identifier" {
            self.read_name(callee, arguments.children().len());
            return Some(vec![arguments]);
        }
        if let Some(method) = callee.field("field") {
            self.note_method(path_of(method).first()?, method.line());
        }
        Some(vec![callee, arguments])
    }

    /// Reads a macro. A name in it is a use only if it is called, has a namespace, or is all there is.
    fn read_macro(&mut self, definition: SyntaxNode<'a>) {
        let Some(body) = definition.field("value") else { return };
        let parameters = definition.field("parameters").map(path_of).unwrap_or_default();
        let names = uses::names_in_macro(body.text(), &self.support.tokens(body.text()));
        let is_an_alias = names.len() == 1;
        for name in names {
            let line = body.line() + name.line_offset;
            if parameters.contains(&name.path[0]) {
                continue;
            }
            self.definition.mentions.extend(&name.path);
            // The macro may be used inside a class.
            let may_be_a_member = match name.path[..] {
                [bare] if name.is_called => self.own.classes.has_callable(bare),
                [bare] => self.own.classes.has_member(bare),
                _ => false,
            };
            if may_be_a_member {
                continue;
            }
            if name.is_member && name.is_called {
                self.note_method(name.path[0], line);
            } else if !name.is_member && (name.is_called || name.path.len() > 1 || is_an_alias) {
                self.note_name(name.path, 0, line);
            }
        }
    }

    fn note_method(&mut self, name: &'a str, line: usize) {
        if !self.own.classes.has_callable(name) {
            self.note(&[name], UseKind::Method, line);
        }
    }

    fn note_name(&mut self, mut path: NamePath<'a>, arguments: usize, line: usize) {
        let Some(&first) = path.first() else { return };
        if path.len() == 1 && self.locals.contains(&first) {
            return;
        }
        if !self.own.has(first, arguments)
            && let Some(target) = self.own.aliases.get(first)
        {
            path.splice(..1, target.iter().copied());
        }
        if path.first().is_none_or(|first| self.own.has(first, arguments)) {
            self.definition.mentions.extend(path);
            return;
        }
        // `std::ranges::sort` is `std::sort` too, and `__builtin_sqrt` is `sqrt`.
        let plain = path.iter().filter(|&&part| part != "ranges");
        let plain: NamePath = plain.map(|part| part.trim_start_matches("__builtin_")).collect();
        for path in [&path, &plain] {
            self.note(path, UseKind::Named, line);
            for namespace in &self.own.open_namespaces {
                let kind = UseKind::MaybeIn { module_parts: namespace.len() };
                self.note(&[&namespace[..], path].concat(), kind, line);
            }
        }
    }

    fn note(&mut self, path: &[&str], kind: UseKind, line: usize) {
        self.definition.uses.push(LibraryUse::new(path, kind, self.file, line));
    }
}

/// The lists of template arguments in a name.
fn template_arguments(name: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    let mut lists = name.pruned_subtree(is_template_arguments);
    lists.retain(|node| is_template_arguments(*node));
    lists
}

fn is_template_arguments(node: SyntaxNode) -> bool {
    node.kind() == "template_argument_list"
}
