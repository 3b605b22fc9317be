//! The names from Python and its libraries that a solver's function can reach.
//!
//! Reading starts at the function, and goes on to each statement that gives a value to a name that it
//! reads. So a test beside the function is never read, and neither is an import that nothing uses.

mod attributes;
mod lookup;

use std::collections::{HashMap, HashSet};

use self::lookup::{Meaning, Origin, ScopeKind, Scopes};
use super::scopes::{self, Binding, BoundValue, Names};
use crate::language::syntax::SyntaxNode;
use crate::language::uses::{self, LibraryUse, MAX_DEPTH, SolverFile, UseKind};

/// How many meanings of one name are followed.
const MAX_MEANINGS: usize = 16;
/// The special methods that only make an object into text, for printing.
const FORMATTERS: [&str; 3] = ["__repr__", "__str__", "__format__"];

pub fn find(files: &[SolverFile], entry: &str) -> Vec<LibraryUse> {
    let texts: Vec<String> = files.iter().map(|file| without_magics(file.text)).collect();
    let trees =
        uses::parse_all(&tree_sitter_python::LANGUAGE.into(), texts.iter().map(String::as_str));
    if trees.is_empty() {
        return Vec::new();
    }
    let modules = trees.iter().map(|tree| Names::of_module(tree.root())).collect();
    let mut reader = Reader {
        scopes: Scopes::new(files, modules),
        own_methods: trees.iter().flat_map(|tree| attributes::callable(tree.root())).collect(),
        attributes_read: HashSet::from([entry]),
        unreached_methods: HashMap::new(),
        waiting: Vec::new(),
        followed: HashMap::new(),
        depth: 0,
        uses: Vec::new(),
    };
    for name in [entry, "Solution"] {
        reader.read_entry(name);
    }
    while let Some(Reached { code, scope }) = reader.waiting.pop() {
        reader.read(code, scope);
    }
    reader.uses
}

/// Code that the function can reach, and the place of its scope.
struct Reached<'a> {
    code: SyntaxNode<'a>,
    scope: usize,
}

/// Tells one binding from every other.
#[derive(PartialEq, Eq, Hash)]
struct BindingId<'a> {
    scope: usize,
    name: &'a str,
    from: usize,
}

struct Reader<'a> {
    scopes: Scopes<'a>,
    /// The methods that the solver's files define, and their attributes that may hold a function.
    own_methods: HashSet<&'a str>,
    attributes_read: HashSet<&'a str>,
    /// The methods of the classes that have been reached, until their names are read.
    unreached_methods: HashMap<&'a str, Vec<Reached<'a>>>,
    waiting: Vec<Reached<'a>>,
    /// The meanings of each binding that has been followed.
    followed: HashMap<BindingId<'a>, Vec<Meaning<'a>>>,
    depth: usize,
    uses: Vec<LibraryUse>,
}

impl<'a> Reader<'a> {
    /// Reads a name of the main file, which may itself be an import: `from numpy.linalg import solve`.
    fn read_entry(&mut self, name: &'a str) {
        let origin = self.scopes.origin_in_module(name, 0, usize::MAX);
        let Origin::Bound { scope, bindings } = origin else { return };
        for binding in bindings {
            let file = self.scopes.all[scope].file;
            let before = &self.scopes.files[file].text.as_bytes()[..binding.from];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            for meaning in self.follow(name, &binding, scope) {
                self.uses.push(LibraryUse::new(&meaning.path, meaning.kind, file, line));
            }
        }
    }

    /// Notes the uses in some code, and gives what the code itself stands for.
    fn read(&mut self, node: SyntaxNode<'a>, scope: usize) -> Vec<Meaning<'a>> {
        let meanings = self.meanings(node, scope);
        for meaning in &meanings {
            let is_an_attribute = meaning.kind == UseKind::Named && meaning.path.len() > 2;
            let kind = if is_an_attribute { UseKind::Attribute } else { meaning.kind };
            self.note(&meaning.path, kind, node, scope);
        }
        meanings
    }

    fn read_all(&mut self, nodes: impl IntoIterator<Item = SyntaxNode<'a>>, scope: usize) {
        for node in nodes {
            self.read(node, scope);
        }
    }

    fn note(&mut self, path: &[&'a str], kind: UseKind, node: SyntaxNode, scope: usize) {
        if kind == UseKind::Method || self.scopes.own_module(path).is_none() {
            self.uses.push(LibraryUse::new(path, kind, self.scopes.all[scope].file, node.line()));
        }
    }

    /// What the code stands for. Only the uses inside it are noted, since it may be the start of a path.
    fn meanings(&mut self, node: SyntaxNode<'a>, scope: usize) -> Vec<Meaning<'a>> {
        if self.depth > MAX_DEPTH {
            return Vec::new();
        }
        self.depth += 1;
        let meanings = match node.kind() {
            "identifier" => {
                let origin = self.scopes.origin(node.text(), scope, node.span().start);
                Some(self.meanings_of_name(node.text(), origin))
            }
            "attribute" => self.meanings_of_attribute(node, scope, false),
            "call" => self.meanings_of_call(node, scope),
            "parenthesized_expression" => node.first_child().map(|it| self.meanings(it, scope)),
            _ => {
                self.read_inside(node, scope);
                None
            }
        };
        self.depth -= 1;
        meanings.unwrap_or_default()
    }

    fn read_inside(&mut self, node: SyntaxNode<'a>, scope: usize) {
        match node.kind() {
            "import_statement" | "import_from_statement" | "type" | "case_pattern" => {}
            // `max: int` declares a name, and reads none.
            "assignment" if node.field("right").is_none() => {}
            "keyword_argument" => self.read_all(node.field("value"), scope),
            "global_statement" => self.read_all(node.children(), self.scopes.all[scope].file),
            "function_definition" | "lambda" => self.read_function(node, scope),
            "class_definition" => self.read_class(node, scope),
            kind if kind.ends_with("_comprehension") || kind == "generator_expression" => {
                let names = Names::of_comprehension(node);
                let inner = self.scopes.open(scope, ScopeKind::Comprehension, names);
                self.read_all(node.children(), inner);
            }
            _ => self.read_all(node.children(), scope),
        }
    }

    fn read_function(&mut self, function: SyntaxNode<'a>, scope: usize) {
        if uses::is_given(self.scopes.files, self.scopes.all[scope].file, function) {
            return;
        }
        for parameter in scopes::parameters(function) {
            self.read_all(parameter.field("value"), scope);
        }
        let inner = self.scopes.open(scope, ScopeKind::Function, Names::of_definition(function));
        self.read_all(function.field("body"), inner);
    }

    /// Reads a class. A method waits until its name is read, unless Python itself calls it.
    fn read_class(&mut self, class: SyntaxNode<'a>, scope: usize) {
        self.read_all(class.field("superclasses"), scope);
        let inner = self.scopes.open(scope, ScopeKind::Class, Names::of_definition(class));
        for code in class.field("body").map(SyntaxNode::children).unwrap_or_default() {
            let name = code.field("definition").unwrap_or(code).field("name").map(SyntaxNode::text);
            let reached = Reached { code, scope: inner };
            match name {
                Some(name) if !is_called_unseen(name) && !self.attributes_read.contains(name) => {
                    self.unreached_methods.entry(name).or_default().push(reached);
                }
                _ => self.waiting.push(reached),
            }
        }
    }

    fn reach_methods(&mut self, name: &'a str) {
        self.attributes_read.insert(name);
        self.waiting.extend(self.unreached_methods.remove(name).unwrap_or_default());
    }

    fn meanings_of_attribute(
        &mut self,
        attribute: SyntaxNode<'a>,
        scope: usize,
        is_called: bool,
    ) -> Option<Vec<Meaning<'a>>> {
        let name = attribute.field("attribute")?;
        let objects = self.meanings(attribute.field("object")?, scope);
        if is_called && objects.is_empty() && !self.own_methods.contains(name.text()) {
            self.note(&[name.text()], UseKind::Method, name, scope);
        }
        Some(self.members(objects, name.text()))
    }

    /// A call stands for something only if it imports a module, or gets an attribute, by a literal.
    fn meanings_of_call(&mut self, call: SyntaxNode<'a>, scope: usize) -> Option<Vec<Meaning<'a>>> {
        let function = call.field("function")?;
        let called = if function.kind() == "attribute" {
            self.depth += 1;
            let called = self.meanings_of_attribute(function, scope, true);
            self.depth -= 1;
            called?
        } else {
            self.meanings(function, scope)
        };
        for meaning in &called {
            self.note(&meaning.path, meaning.kind, function, scope);
        }
        let arguments = call.field("arguments")?;
        let called_name = called.first().and_then(|meaning| meaning.path.last());
        match (called_name.copied(), &arguments.children()[..]) {
            (Some("getattr"), [object, name]) if name.kind() == "string" => {
                let objects = self.meanings(*object, scope);
                Some(self.members(objects, unquoted(*name)))
            }
            (Some("__import__"), [name]) if name.kind() == "string" => {
                Some(self.imported(&[unquoted(*name).split('.').next()?]))
            }
            (Some("import_module"), [name]) if name.kind() == "string" => {
                Some(self.imported(&Vec::from_iter(unquoted(*name).split('.'))))
            }
            _ => {
                self.read(arguments, scope);
                None
            }
        }
    }

    /// What the attribute `name` of each of the objects stands for.
    fn members(&mut self, objects: Vec<Meaning<'a>>, name: &'a str) -> Vec<Meaning<'a>> {
        self.reach_methods(name);
        let mut members = Vec::new();
        for mut meaning in objects {
            let module = self.scopes.own_module(&meaning.path);
            meaning.path.push(name);
            match module {
                Some(module) if self.scopes.own_module(&meaning.path).is_none() => {
                    let origin = self.scopes.origin_in_module(name, module, usize::MAX);
                    members.extend(self.meanings_of_name(name, origin));
                }
                _ => members.push(meaning),
            }
        }
        members
    }

    fn imported(&mut self, path: &[&'a str]) -> Vec<Meaning<'a>> {
        let mut meanings = vec![Meaning { path: Vec::new(), kind: UseKind::Named }];
        for part in path {
            meanings = self.members(meanings, part);
        }
        meanings
    }

    fn meanings_of_name(&mut self, name: &'a str, origin: Origin<'a>) -> Vec<Meaning<'a>> {
        match origin {
            Origin::Free { star_imports } => lookup::meanings_of_free_name(name, &star_imports),
            Origin::Bound { scope, bindings } => {
                if self.scopes.all[scope].kind == ScopeKind::Class {
                    self.reach_methods(name);
                }
                let mut meanings = Vec::new();
                for binding in bindings {
                    meanings.extend(self.follow(name, &binding, scope));
                }
                meanings.truncate(MAX_MEANINGS);
                meanings
            }
        }
    }

    /// What a binding makes its name stand for. The code that gives the value is then reached.
    fn follow(&mut self, name: &'a str, binding: &Binding<'a>, scope: usize) -> Vec<Meaning<'a>> {
        let id = BindingId { scope, name, from: binding.from };
        if let Some(known) = self.followed.get(&id) {
            return known.clone();
        }
        // A binding may lead back to itself, as `node = node.next` does.
        self.followed.insert(BindingId { ..id }, Vec::new());
        let mut meanings = Vec::new();
        self.depth += 1;
        match &binding.value {
            _ if self.depth > MAX_DEPTH => {}
            BoundValue::Module(path) | BoundValue::Member(path) => meanings = self.imported(path),
            BoundValue::Alias(value) => meanings = self.read(*value, scope),
            // Any other scope is read whole.
            BoundValue::Code(code) if self.scopes.all[scope].kind == ScopeKind::Module => {
                self.waiting.push(Reached { code: *code, scope });
            }
            BoundValue::Code(_) | BoundValue::Unknown => {}
        }
        self.depth -= 1;
        self.followed.insert(id, meanings.clone());
        meanings
    }
}

/// Whether Python itself may call this method in working out a result, as `<` calls `__lt__`.
fn is_called_unseen(method: &str) -> bool {
    method.ends_with("__") && !FORMATTERS.contains(&method)
}

fn unquoted(string: SyntaxNode<'_>) -> &str {
    string.text().trim_matches(['"', '\''])
}

/// The text with each unindented line for IPython, such as `%matplotlib inline`, made a comment. The
/// worker skips those lines. No byte moves.
fn without_magics(text: &str) -> String {
    let mut lines = String::new();
    for line in text.split_inclusive('\n') {
        let is_magic = line.starts_with(['%', '!']) && !line[1..].starts_with([' ', '=', '(']);
        if is_magic || line.starts_with("pip install ") {
            lines.push('#');
            lines += &line[1..];
        } else {
            lines += line;
        }
    }
    lines
}
