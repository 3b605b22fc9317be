//! Finding where a solver uses the modules and functions that its contract forbids.
//!
//! This reads the source, so it is a check on honest work and no barrier. Where it cannot tell whose
//! a name is, the name is taken to be the submitter's own.

#[cfg(test)]
mod tests;

use std::fmt;

use object::{Object, ObjectSymbol};

use super::support::SolverSource;
use super::table;
use super::uses::{LibraryUse, SolverFile, UseKind};

/// What compilers and runtimes make a library import, although its source may never name it.
const IMPORTED_UNASKED: &str = "abort bcmp calloc free malloc memchr memcmp memcpy memmove memset \
    putchar puts realloc stpcpy strchr strcpy strlen";

/// One place where a solver uses a forbidden name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ForbiddenUse {
    /// The path of a helper, or the working name of the main file.
    pub file: String,
    /// A prebuilt library has no lines.
    pub line: Option<usize>,
    /// As the contract spells it.
    pub name: String,
}

impl fmt::Display for ForbiddenUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ForbiddenUse { file, name, .. } = self;
        match self.line {
            Some(line) => write!(f, "{file}, line {line}: uses {name}, which this case forbids"),
            None => write!(f, "{file} imports {name}, which this case forbids"),
        }
    }
}

/// The parts of a name in `forbid`, which has `.` or `::` between them.
pub fn parts(name: &str) -> Vec<&str> {
    name.split("::").flat_map(|part| part.split('.')).collect()
}

/// Each line on which the solver uses one of the `forbidden` names, in order.
pub fn find(forbidden: &[String], solver: SolverSource) -> Vec<ForbiddenUse> {
    let code = solver.code;
    if forbidden.is_empty() {
        return Vec::new();
    }
    if !code.language.is_source() {
        return imported_by_library(forbidden, solver);
    }
    let working_name = code.language.working_name();
    let files = files_of(solver, &working_name);
    let support = table::of(code.language);
    let mut found = Vec::new();
    for used in support.library_uses(&files, &solver.signature.entry) {
        for name in forbidden {
            if covers(&parts(name), &used, support.built_in_types()) {
                let file = files[used.file].path.to_owned();
                found.push(ForbiddenUse { file, line: Some(used.line), name: name.clone() });
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

/// The solver's main file, its preludes and its helpers.
fn files_of<'a>(solver: SolverSource<'a>, working_name: &'a str) -> Vec<SolverFile<'a>> {
    let mut files =
        vec![SolverFile { path: working_name, text: solver.code.source(), is_prelude: false }];
    for prelude in solver.preludes() {
        files.push(SolverFile { path: prelude.name(), text: &prelude.text, is_prelude: true });
    }
    for helper in solver.code.helpers.iter() {
        files.push(SolverFile { path: &helper.path, text: &helper.text, is_prelude: false });
    }
    files
}

/// Whether the forbidden name with these parts is what is used, or holds it.
fn covers(name: &[&str], used: &LibraryUse, built_in_types: &[&str]) -> bool {
    let mut runs = used.path.windows(name.len());
    match used.kind {
        UseKind::Named => runs.any(|run| run == name),
        UseKind::Attribute => runs.next().is_some_and(|run| run == name),
        UseKind::MaybeIn { module_parts } => {
            // The module itself may not be what is used, so a match must reach beyond it.
            let first_run = (module_parts + 1).saturating_sub(name.len());
            runs.skip(first_run).any(|run| run == name)
        }
        UseKind::Method => match name {
            [method] => used.path == [*method],
            [.., ty, method] => used.path == [*method] && built_in_types.contains(ty),
            [] => false,
        },
    }
}

/// The forbidden functions that a prebuilt library imports. One that has a `main` may import them
/// only to test itself.
fn imported_by_library(forbidden: &[String], solver: SolverSource) -> Vec<ForbiddenUse> {
    let Ok(library) = object::File::parse(solver.code.bytes()) else { return Vec::new() };
    let mut found = Vec::new();
    for symbol in library.dynamic_symbols() {
        let name = symbol.name().unwrap_or_default().to_owned();
        if name == "main" {
            return Vec::new();
        }
        if symbol.is_undefined()
            && forbidden.contains(&name)
            && !IMPORTED_UNASKED.split_whitespace().any(|unasked| unasked == name)
        {
            found.push(ForbiddenUse {
                file: solver.code.language.working_name(),
                line: None,
                name,
            });
        }
    }
    found
}
