//! Where a solver uses names that are not its own: what each language tells `forbid`.

use std::collections::HashSet;

use super::syntax::{SyntaxNode, SyntaxTree};
use crate::value::DEFAULT_ENTRY;

/// Code that is nested deeper than this is not read, so that reading it cannot overflow the stack.
pub const MAX_DEPTH: usize = 200;

/// A name with the modules, namespaces or types that it is in, such as `numpy`, `linalg`, `solve`.
pub type NamePath<'a> = Vec<&'a str>;

/// One of the files that a solver is made of. The solver's main file comes first.
pub struct SolverFile<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// Whether it is one of the case's preludes, which may use anything.
    pub is_prelude: bool,
}

/// One place where code uses a name from the language or from a library.
#[derive(Clone, Debug)]
pub struct LibraryUse {
    /// The name in full, with every alias followed.
    pub path: Vec<String>,
    pub kind: UseKind,
    /// Its file's place among the solver's files.
    pub file: usize,
    pub line: usize,
}

/// How much is known of a name that code uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UseKind {
    /// The whole path is known.
    Named,
    /// It may be in the module that the first `module_parts` name, all of whose names were imported.
    MaybeIn { module_parts: usize },
    /// A method of a value whose type is not known. The path is the method's name alone.
    Method,
    /// An attribute of something in a module, which is read and not called: `sys.float_info.max`.
    Attribute,
}

impl LibraryUse {
    pub fn new(path: &[&str], kind: UseKind, file: usize, line: usize) -> LibraryUse {
        LibraryUse { path: path.iter().map(|&part| part.to_owned()).collect(), kind, file, line }
    }
}

/// The syntax tree of each file, or none at all if the parser cannot be set up.
pub fn parse_all<'a>(
    grammar: &tree_sitter::Language,
    texts: impl Iterator<Item = &'a str>,
) -> Vec<SyntaxTree<'a>> {
    let trees: Option<Vec<SyntaxTree>> =
        texts.map(|text| SyntaxTree::parse(grammar, text)).collect();
    trees.unwrap_or_default()
}

/// Whether a definition is in a prelude, or is a copy of one that is.
pub fn is_given(files: &[SolverFile], file: usize, definition: SyntaxNode) -> bool {
    let mut preludes = files.iter().filter(|file| file.is_prelude);
    files[file].is_prelude || preludes.any(|prelude| prelude.text.contains(definition.text()))
}

/// A function, a type, a variable or a macro that Rust, C or C++ code defines outside its functions.
pub struct Item<'a> {
    pub code: SyntaxNode<'a>,
    /// The names that code must mention to reach it: its own, and its type's if it is a method.
    /// There are none for the C entry point, which is always reached.
    pub reached_by: Vec<&'a str>,
}

/// What reading an [`Item`] has found.
#[derive(Default)]
pub struct Definition<'a> {
    pub reached_by: Vec<&'a str>,
    /// The names in it, other than those of its local variables.
    pub mentions: HashSet<&'a str>,
    pub uses: Vec<LibraryUse>,
}

/// The uses in each definition that the function `entry` can reach.
pub fn reached_from<'a>(entry: &'a str, mut unreached: Vec<Definition<'a>>) -> Vec<LibraryUse> {
    let mut mentioned = HashSet::from([entry, "Solution"]);
    if !unreached.iter().any(|definition| definition.reached_by.contains(&entry)) {
        // The C entry point has this name whatever the contract's `entry`.
        mentioned.insert(DEFAULT_ENTRY);
    }
    let mut uses = Vec::new();
    loop {
        let count = unreached.len();
        unreached.retain_mut(|definition| {
            let is_reached = definition.reached_by.iter().all(|name| mentioned.contains(name));
            if is_reached {
                mentioned.extend(&definition.mentions);
                uses.append(&mut definition.uses);
            }
            !is_reached
        });
        if unreached.len() == count {
            return uses;
        }
    }
}

/// A name among the tokens of a macro, where there is no syntax tree to say what it is.
pub struct NameInMacro<'a> {
    pub path: NamePath<'a>,
    /// Whether it follows `.` or `->`.
    pub is_member: bool,
    pub is_called: bool,
    /// The line that it is on, where the macro's first line is 0.
    pub line_offset: usize,
}

/// The names in a macro's text. `tokens` are slices of that text.
pub fn names_in_macro<'a>(text: &'a str, tokens: &[&'a str]) -> Vec<NameInMacro<'a>> {
    let mut names: Vec<NameInMacro> = Vec::new();
    let mut line_offset = 0;
    let mut counted = 0;
    for (index, &token) in tokens.iter().enumerate() {
        if !token.starts_with(|c: char| c.is_alphabetic() || c == '_') || token.contains('"') {
            continue;
        }
        let start = token.as_ptr().addr() - text.as_ptr().addr();
        line_offset += text[counted..start].matches('\n').count();
        counted = start;
        let before = text[..start].trim_end();
        let after = text[start + token.len()..].trim_start();
        let is_called = after.starts_with('(') || after.starts_with("::<");
        if let Some(last) = names.last_mut()
            && let Some(scope) = before.strip_suffix("::")
            && last.path.last().is_some_and(|part| scope.trim_end().ends_with(part))
        {
            last.path.push(token);
            last.is_called = is_called;
        } else if index == 0 || tokens[index - 1] != "$" {
            let follows_a_dot = before.ends_with('.') && !before.ends_with("..");
            let is_member = follows_a_dot || before.ends_with("->");
            names.push(NameInMacro { path: vec![token], is_member, is_called, line_offset });
        }
    }
    names
}
