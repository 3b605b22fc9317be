//! The packages that `PYTHONPATH` adds, as a cluster's `module load` does.
//!
//! The variable often names a project's folder, which holds much else. So a solver may read only what
//! Python could import from there.

use std::path::{Path, PathBuf};

use crate::files;

/// The folders and archives that `PYTHONPATH` names.
///
/// An empty entry is left out. It stands for the working directory, but is seldom there on purpose.
pub fn entries() -> Vec<PathBuf> {
    let variable = std::env::var_os("PYTHONPATH").unwrap_or_default();
    std::env::split_paths(&variable).filter_map(|entry| entry.canonicalize().ok()).collect()
}

/// The files and folders of one entry that a solver may read.
pub fn modules(entry: &Path) -> Vec<PathBuf> {
    // An entry that is no folder is a zip archive.
    let Ok(inside) = files::list(entry) else { return vec![entry.to_owned()] };
    // pip has installed here, and a package may keep its libraries and data beside it.
    let is_installed = inside.iter().any(|path| has_extension(path, "dist-info"));
    let mut modules = Vec::new();
    for path in inside {
        if crate::text::file_name(&path).starts_with('.') {
            continue;
        }
        if is_installed || is_module(&path) || path.join("__init__.py").is_file() {
            modules.push(path);
        } else {
            // Any other folder is a namespace package.
            let below = files::list(&path).unwrap_or_default();
            modules.extend(below.into_iter().filter(|path| is_module(path)));
        }
    }
    modules
}

fn is_module(path: &Path) -> bool {
    path.is_file() && (has_extension(path, "py") || has_extension(path, "so"))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}
