//! What a name stands for in Python, by its scopes, imports and aliases.

use std::collections::{HashMap, HashSet};

use crate::language::python::scopes::{self, Binding, BoundValue, Names};
use crate::language::uses::{NamePath, SolverFile, UseKind};

/// A module, or a name in one, that an expression may stand for.
#[derive(Clone, PartialEq)]
pub struct Meaning<'a> {
    pub path: NamePath<'a>,
    pub kind: UseKind,
}

/// A module, a function, a class or a comprehension.
pub struct Scope<'a> {
    pub names: Names<'a>,
    pub kind: ScopeKind,
    /// The place of the scope around it. A module has its own.
    pub parent: usize,
    pub file: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Module,
    Function,
    Class,
    Comprehension,
}

/// Every scope that has been met. The first are the modules, in the order of the files.
pub struct Scopes<'a> {
    pub files: &'a [SolverFile<'a>],
    pub all: Vec<Scope<'a>>,
    /// The file of each name by which one of the solver's own modules can be imported.
    modules: HashMap<NamePath<'a>, usize>,
}

/// Where a name gets its value.
pub enum Origin<'a> {
    /// From one of these bindings, in the scope at this place.
    Bound { scope: usize, bindings: Vec<Binding<'a>> },
    /// From Python itself, or from one of these libraries, all of whose names are imported.
    Free { star_imports: Vec<NamePath<'a>> },
}

impl<'a> Scopes<'a> {
    pub fn new(files: &'a [SolverFile<'a>], of_modules: Vec<Names<'a>>) -> Scopes<'a> {
        let mut scopes = Scopes { files, all: Vec::new(), modules: HashMap::new() };
        for (file, names) in of_modules.into_iter().enumerate() {
            scopes.all.push(Scope { names, kind: ScopeKind::Module, parent: file, file });
            let module = files[file].path.trim_end_matches(".py").trim_end_matches("/__init__");
            let path: NamePath = module.split('/').collect();
            for start in 0..path.len() {
                scopes.modules.entry(path[start..].to_vec()).or_insert(file);
            }
        }
        scopes
    }

    /// Adds a scope inside `parent`, and gives its place.
    pub fn open(&mut self, parent: usize, kind: ScopeKind, names: Names<'a>) -> usize {
        self.all.push(Scope { names, kind, parent, file: self.all[parent].file });
        self.all.len() - 1
    }

    /// The solver's own file that is the module with this path.
    pub fn own_module(&self, path: &[&'a str]) -> Option<usize> {
        self.modules.get(path).copied()
    }

    /// The origin of a name that is read in the scope `start`, at this byte of its file.
    pub fn origin(&self, name: &str, start: usize, mut byte: usize) -> Origin<'a> {
        let mut place = start;
        while self.all[place].kind != ScopeKind::Module {
            let scope = &self.all[place];
            // A method does not see the names of its class.
            if (scope.kind != ScopeKind::Class || place == start)
                && let Some(bindings) = scope.names.bindings.get(name)
            {
                return Origin::Bound { scope: place, bindings: bindings.clone() };
            }
            if scope.kind == ScopeKind::Function {
                // A function is called once its whole module has run.
                byte = usize::MAX;
            }
            place = scope.parent;
        }
        self.origin_in_module(name, place, byte)
    }

    /// The origin of a module's name: the module, a module that it imports whole, or a prelude.
    pub fn origin_in_module(&self, name: &str, module: usize, byte: usize) -> Origin<'a> {
        let mut waiting: Vec<usize> =
            (0..self.files.len()).filter(|&file| self.files[file].is_prelude).collect();
        waiting.push(module);
        let mut seen = HashSet::new();
        let mut star_imports = Vec::new();
        while let Some(file) = waiting.pop() {
            if !seen.insert(file) {
                continue;
            }
            let names = &self.all[file].names;
            let mut bindings = names.in_force(name, if file == module { byte } else { usize::MAX });
            if !bindings.is_empty() {
                if self.files[file].is_prelude {
                    // Whatever a prelude names is given to the solver, but not all of a module.
                    bindings.retain(|binding| matches!(binding.value, BoundValue::Module(_)));
                }
                return Origin::Bound { scope: file, bindings };
            }
            for path in &names.star_imports {
                match self.own_module(path) {
                    Some(own) => waiting.push(own),
                    None if star_imports.contains(path) => {}
                    None => star_imports.push(path.clone()),
                }
            }
        }
        Origin::Free { star_imports }
    }
}

/// What a name may stand for that the solver does not bind.
pub fn meanings_of_free_name<'a>(name: &'a str, star_imports: &[NamePath<'a>]) -> Vec<Meaning<'a>> {
    let is_built_in = scopes::is_built_in(name);
    let mut meanings = Vec::new();
    if is_built_in {
        let kind = UseKind::MaybeIn { module_parts: 1 };
        meanings.push(Meaning { path: vec!["builtins", name], kind });
    }
    for module in star_imports {
        let kind = if is_built_in || star_imports.len() > 1 {
            UseKind::MaybeIn { module_parts: module.len() }
        } else {
            UseKind::Named
        };
        meanings.push(Meaning { path: [module, &[name][..]].concat(), kind });
    }
    meanings
}
