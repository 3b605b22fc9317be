//! Checks the layout of `src/`: a module imports only from earlier layers, and no files form a cycle.
//!
//! A file depends on another file when it names an item that the other file defines, whether in a
//! `use` declaration or in a path written inline. Re-exports are followed to the definition.
//! A `mod x;` declaration, a `pub use` of a name that the file does not use itself, and
//! `#[cfg(test)]` code are no dependencies.
//!
//! The check reads syntax only, so it does not see a method call or a path inside a string.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use tree_sitter::{Node, Parser};

/// The top-level modules, one layer to an entry. A module may import from its own layer and from
/// the layers before it.
const LAYERS: &[&str] = &[
    "error files text digest lines pool random cache code limits verdict submission",
    "value",
    "protocol",
    "sandbox",
    "worker",
    "build",
    "language",
    "suite",
    "judge",
    "run",
    "engine",
    "mutation",
    "intake",
    "results",
    "model",
    "course",
    "import",
    "report",
    "cli fuzzing",
];

/// The segments of a Rust path, such as `["crate", "suite", "Case"]`.
type Segments = Vec<String>;

/// A path as the source spells it.
struct Mention {
    path: Segments,
    line: usize,
    /// Whether `(` follows the path. A call names a function even where a module has that name too.
    is_call: bool,
}

impl Mention {
    fn new(path: Segments, node: Node) -> Mention {
        Mention { path, line: node.start_position().row + 1, is_call: false }
    }
}

/// What one module defines, imports and mentions.
#[derive(Default)]
struct Module {
    /// The file that holds the module, relative to `src/`.
    file: String,
    /// The names of the items that the module defines, apart from its child modules.
    items: BTreeSet<String>,
    /// The path behind each name that a `use` brings into the module.
    imports: BTreeMap<String, Segments>,
    /// The paths that the module imports with `::*`.
    globs: Vec<Segments>,
    mentions: Vec<Mention>,
}

/// What a path leads to. Both variants hold a module's path from the crate root.
enum Target {
    Module(Segments),
    ItemIn(Segments),
}

/// The modules of a crate, each under its path from the crate root.
#[derive(Default)]
struct Crate {
    modules: BTreeMap<Segments, Module>,
}

/// For each file, the files that it depends on, each with the first mention that shows it.
type Dependencies = BTreeMap<String, BTreeMap<String, String>>;

fn appended(path: &[String], name: &str) -> Segments {
    let mut longer = path.to_vec();
    longer.push(name.to_string());
    longer
}

fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    &source[node.byte_range()]
}

/// The children of `node`, without comments and without anything marked `#[cfg(test)]`.
fn children_outside_tests<'a>(node: Node<'a>, source: &str) -> Vec<Node<'a>> {
    let mut children = Vec::new();
    let mut next_is_for_tests = false;
    for child in node.children(&mut node.walk()) {
        if child.kind().ends_with("comment") {
            continue;
        }
        if child.kind() == "attribute_item" && text_of(child, source) == "#[cfg(test)]" {
            next_is_for_tests = true;
        } else if !next_is_for_tests {
            children.push(child);
        } else if child.kind() != "attribute_item" {
            next_is_for_tests = false;
        }
    }
    children
}

/// The segments of a path node, after `prefix`.
fn path_after(prefix: &[String], node: Node, source: &str) -> Segments {
    let mut path = prefix.to_vec();
    for segment in text_of(node, source).split("::") {
        // `use a::{self}` imports `a`.
        if segment != "self" || path.is_empty() {
            path.push(segment.trim().to_string());
        }
    }
    path
}

impl Module {
    /// Records the imports in one part of a `use` declaration, which stands after `prefix`.
    fn read_use(&mut self, node: Node, prefix: &[String], is_reexport: bool, source: &str) {
        let path_node = node.child_by_field_name("path");
        match node.kind() {
            "use_list" => {
                for child in children_outside_tests(node, source) {
                    if child.is_named() {
                        self.read_use(child, prefix, is_reexport, source);
                    }
                }
            }
            "scoped_use_list" => {
                let prefix = path_after(prefix, path_node.unwrap(), source);
                let list = node.child_by_field_name("list").unwrap();
                self.read_use(list, &prefix, is_reexport, source);
            }
            "use_wildcard" => match node.named_child(0) {
                Some(path) => self.globs.push(path_after(prefix, path, source)),
                None => self.globs.push(prefix.to_vec()),
            },
            _ => {
                let alias = node.child_by_field_name("alias");
                let path = match alias {
                    Some(_) => path_after(prefix, path_node.unwrap(), source),
                    None => path_after(prefix, node, source),
                };
                let name = match alias {
                    Some(alias) => text_of(alias, source),
                    None => path.last().unwrap(),
                };
                self.imports.insert(name.to_string(), path.clone());
                if !is_reexport {
                    self.mentions.push(Mention::new(path, node));
                }
            }
        }
    }

    /// Records every import and every path under `node`.
    ///
    /// A macro's arguments are parsed only into tokens, so paths are joined from tokens everywhere.
    /// `previous` is the kind of the token before `node`.
    fn read_paths(&mut self, node: Node, previous: &mut &'static str, source: &str) {
        if node.kind() == "use_declaration" {
            let is_reexport = node.child(0).unwrap().kind() == "visibility_modifier";
            self.read_use(node.child_by_field_name("argument").unwrap(), &[], is_reexport, source);
            return;
        }
        if node.child_count() > 0 {
            for child in children_outside_tests(node, source) {
                self.read_paths(child, previous, source);
            }
            return;
        }
        let token = text_of(node, source).replace("$crate", "crate");
        let is_segment = matches!(node.kind(), "identifier" | "type_identifier")
            || matches!(token.as_str(), "crate" | "super" | "self");
        if is_segment && *previous != "::" {
            // The name of a method, a field or a new binding starts no path.
            let is_path = !matches!(*previous, "." | "fn" | "let");
            self.mentions.push(Mention::new(if is_path { vec![token] } else { vec![] }, node));
        } else if let Some(mention) = self.mentions.last_mut() {
            if is_segment {
                mention.path.push(token);
            } else if token == "(" && *previous == "identifier" {
                mention.is_call = true;
            }
        }
        *previous = node.kind();
    }
}

impl Crate {
    /// Reads `lib.rs` in `src`, and every module that it declares, directly or not.
    fn read(src: &Path) -> Crate {
        let mut krate = Crate::default();
        krate.read_file(src, "lib.rs", &[]);
        krate
    }

    fn read_file(&mut self, src: &Path, file: &str, module_path: &[String]) {
        let source = fs::read_to_string(src.join(file))
            .unwrap_or_else(|error| panic!("cannot read {file} in {}: {error}", src.display()));
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).unwrap();
        let tree = parser.parse(&source, None).unwrap();
        self.read_module(src, file, module_path, tree.root_node(), &source);
    }

    /// Reads the module whose items are the children of `body`.
    fn read_module(&mut self, src: &Path, file: &str, path: &[String], body: Node, source: &str) {
        let mut module = Module { file: file.to_string(), ..Module::default() };
        for item in children_outside_tests(body, source) {
            let name = item.child_by_field_name("name").map(|name| text_of(name, source));
            if item.kind() != "mod_item" {
                if let Some(name) = name {
                    module.items.insert(name.to_string());
                }
                module.read_paths(item, &mut "", source);
                continue;
            }
            let child = appended(path, name.unwrap());
            let stem = child.join("/");
            if let Some(inline_body) = item.child_by_field_name("body") {
                self.read_module(src, file, &child, inline_body, source);
            } else if src.join(format!("{stem}.rs")).exists() {
                self.read_file(src, &format!("{stem}.rs"), &child);
            } else {
                self.read_file(src, &format!("{stem}/mod.rs"), &child);
            }
        }
        self.modules.insert(path.to_vec(), module);
    }

    /// Finds what `path` leads to when the module `from` spells it. Returns `None` for a path
    /// into another crate, and for a local name.
    ///
    /// `visited` holds the names already looked up, because glob imports may form a ring.
    fn resolve(
        &self,
        from: &[String],
        path: &[String],
        is_call: bool,
        visited: &BTreeSet<Segments>,
    ) -> Option<Target> {
        let Some((name, rest)) = path.split_first() else {
            return Some(Target::Module(from.to_vec()));
        };
        match name.as_str() {
            "crate" => return self.resolve(&[], rest, is_call, visited),
            "self" => return self.resolve(from, rest, is_call, visited),
            "super" => return self.resolve(from.split_last()?.1, rest, is_call, visited),
            _ => {}
        }
        let module = &self.modules[from];
        let child = appended(from, name);
        if self.modules.contains_key(&child) && !(is_call && rest.is_empty()) {
            return self.resolve(&child, rest, is_call, visited);
        }
        if module.items.contains(name) {
            return Some(Target::ItemIn(from.to_vec()));
        }
        let mut visited = visited.clone();
        if !visited.insert(child) {
            return None;
        }
        if let Some(imported) = module.imports.get(name) {
            return self.resolve(from, &[imported, rest].concat(), is_call, &visited);
        }
        for glob in &module.globs {
            // The glob of an enum's variants leads to an item, and hides no further module.
            if let Some(Target::Module(other)) = self.resolve(from, glob, false, &visited)
                && let Some(target) = self.resolve(&other, path, is_call, &visited)
            {
                return Some(target);
            }
        }
        None
    }
}

/// The index in `layers` of a module's layer. The crate root comes after every layer.
fn layer_of(module_path: &[String], layers: &[&str]) -> Option<usize> {
    let Some(top_level) = module_path.first() else {
        return Some(layers.len());
    };
    layers.iter().position(|layer| layer.split(' ').any(|name| name == top_level))
}

/// The shortest chain of dependencies that leads from `start` back to `start`.
fn shortest_cycle(start: &str, dependencies: &Dependencies) -> Option<Vec<String>> {
    let mut chains = VecDeque::from([vec![start.to_string()]]);
    let mut reached = BTreeSet::new();
    while let Some(chain) = chains.pop_front() {
        let Some(next_files) = dependencies.get(chain.last().unwrap()) else { continue };
        for next in next_files.keys() {
            if next == start {
                return Some(appended(&chain, start));
            }
            if reached.insert(next) {
                chains.push_back(appended(&chain, next));
            }
        }
    }
    None
}

/// Describes the cycles, shortest first.
///
/// One bad import may close many cycles, so a cycle that shares a step with a listed one is left out.
fn describe_cycles(dependencies: &Dependencies) -> Vec<String> {
    let mut cycles: Vec<Vec<String>> =
        dependencies.keys().filter_map(|file| shortest_cycle(file, dependencies)).collect();
    cycles.sort_by_key(Vec::len);
    let mut listed_steps = BTreeSet::new();
    let mut descriptions = Vec::new();
    for cycle in &cycles {
        if cycle.windows(2).any(|step| listed_steps.contains(step)) {
            continue;
        }
        let mut description = format!("cycle: {}", cycle.join(" -> "));
        for step in cycle.windows(2) {
            description += &format!("\n    {}", dependencies[&step[0]][&step[1]]);
            listed_steps.insert(step);
        }
        descriptions.push(description);
    }
    descriptions
}

/// Describes everything in the folder `src` that breaks the layout.
fn layout_faults(src: &Path, layers: &[&str]) -> Vec<String> {
    let krate = Crate::read(src);
    let mut faults = Vec::new();
    let mut dependencies = Dependencies::new();
    for (module_path, module) in &krate.modules {
        let layer = layer_of(module_path, layers);
        if layer.is_none() && module_path.len() == 1 {
            faults.push(format!("module `{}` is missing from LAYERS", module_path[0]));
        }
        for mention in &module.mentions {
            let target =
                krate.resolve(module_path, &mention.path, mention.is_call, &BTreeSet::new());
            let Some(Target::ItemIn(defining_module)) = target else { continue };
            let defining_file = &krate.modules[&defining_module].file;
            let known = dependencies.entry(module.file.clone()).or_default();
            if *defining_file == module.file {
                continue;
            }
            let place =
                format!("{}:{} uses {}", module.file, mention.line, mention.path.join("::"));
            // A bare name was imported by a `use`, which is reported in its place.
            let is_news = mention.path.len() > 1 || !known.contains_key(defining_file);
            if is_news && layer.is_some() && layer < layer_of(&defining_module, layers) {
                faults.push(format!("{place}, from a later layer ({defining_file})"));
            }
            known.entry(defining_file.clone()).or_insert(place);
        }
    }
    faults.extend(describe_cycles(&dependencies));
    faults
}

#[test]
fn src_keeps_to_its_layers_and_has_no_cycles() {
    // Cargo runs a test in the package's root.
    let faults = layout_faults(Path::new("src"), LAYERS);
    assert!(faults.is_empty(), "the layout of src/ is broken:\n{}", faults.join("\n"));
}

/// The faults of a made-up crate, whose layers are `low` and then `high`.
fn faults_of(files: &[(&str, &str)]) -> Vec<String> {
    let src = tempfile::tempdir().unwrap();
    fs::write(src.path().join("lib.rs"), "mod low; mod high;").unwrap();
    fs::write(src.path().join("low.rs"), "pub struct Low;").unwrap();
    fs::write(src.path().join("high.rs"), "pub struct High; pub fn f() {}").unwrap();
    for (name, source) in files {
        let path = src.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    layout_faults(src.path(), &["low", "high"])
}

#[test]
fn an_import_from_an_earlier_layer_is_allowed() {
    assert_eq!(faults_of(&[("high.rs", "use crate::low::Low; fn f(_: Low) {}")]), [""; 0]);
}

#[test]
fn an_import_from_a_later_layer_is_found_however_it_is_spelled() {
    for (source, path) in [
        ("use crate::high::High; fn g(_: High) {}", "crate::high::High"),
        ("use crate::{high::{High as H}};", "crate::high::High"),
        ("use crate::high::{self}; fn g() { high::f() }", "high::f"),
        ("use crate::high::*; fn g(_: High) {}", "High"),
        ("fn g() { use crate::high::f; }", "crate::high::f"),
        ("fn g(_: Vec<crate::high::High>) {}", "crate::high::High"),
        ("fn g() { super::high::f() }", "super::high::f"),
        ("fn g() { dbg!(crate::high::f()); }", "crate::high::f"),
        ("macro_rules! m { () => { $crate::high::f() } }", "crate::high::f"),
        ("mod inner { use super::super::high::f; }", "super::super::high::f"),
        ("#[cfg(test)] fn t() {} fn g() { crate::high::f() }", "crate::high::f"),
    ] {
        let expected = format!("low.rs:1 uses {path}, from a later layer (high.rs)");
        assert_eq!(faults_of(&[("low.rs", source)]), [expected], "{source}");
    }
}

#[test]
fn tests_comments_strings_and_templates_are_ignored() {
    let source = r#"
        /// See [`crate::high::High`].
        const TEXT: &str = "crate::high::High";
        #[cfg(test)]
        #[allow(unused)]
        mod tests { use crate::high::High; }
        #[cfg(test)]
        mod more_tests;
    "#;
    let faults = faults_of(&[
        ("low.rs", source),
        ("low/more_tests.rs", "use crate::high::High;"),
        ("low/templates/glue.rs", "use crate::high::High;"),
    ]);
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_module_without_a_layer_is_found() {
    let faults = faults_of(&[("lib.rs", "mod low; mod high; mod new;"), ("new/mod.rs", "")]);
    assert_eq!(faults, ["module `new` is missing from LAYERS"]);
}

#[test]
fn a_cycle_is_found_through_reexports_and_listed_once() {
    let faults = faults_of(&[
        ("low.rs", "mod a; mod b; mod c; pub use b::B; pub use c::*;"),
        ("low/a.rs", "use super::B; pub struct A(B);"),
        ("low/b.rs", "pub struct B(crate::low::C);"),
        ("low/c.rs", "pub struct C(Box<super::a::A>);"),
    ]);
    let expected = "cycle: low/a.rs -> low/b.rs -> low/c.rs -> low/a.rs
    low/a.rs:1 uses super::B
    low/b.rs:1 uses crate::low::C
    low/c.rs:1 uses super::a::A";
    assert_eq!(faults, [expected]);
}

#[test]
fn a_reexport_is_a_dependency_only_where_the_file_uses_the_name() {
    let child = ("low/run.rs", "pub fn run(_: super::Low) {}");
    let parent = "mod run; pub use run::run; pub struct Low;";
    assert_eq!(faults_of(&[("low.rs", parent), child]), [""; 0]);

    let parent = format!("{parent} fn g() {{ run(Low) }}");
    let expected = "cycle: low.rs -> low/run.rs -> low.rs
    low.rs:1 uses run
    low/run.rs:1 uses super::Low";
    assert_eq!(faults_of(&[("low.rs", &parent), child]), [expected]);
}

#[test]
fn a_module_is_not_taken_for_the_function_of_the_same_name() {
    let faults = faults_of(&[
        ("lib.rs", "mod low; mod high; pub fn low() {}"),
        ("high.rs", "use crate::low; impl low::Low { fn low(low: u8) { self.low(low) } }"),
    ]);
    assert_eq!(faults, [""; 0]);
}
