//! The packages that `PYTHONPATH` adds, as a cluster's `module load` does.
//!
//! The variable often names a project's folder, which holds much else. So a solver may read only what
//! Python could import from there.

use std::path::{Path, PathBuf};

use crate::files;

/// The folders and archives that `PYTHONPATH` names.
///
/// A relative entry is left out, since it could name a submitter's folder. So is one that leads to the
/// suite's answers or submissions.
pub fn entries(suite: &Path) -> Vec<PathBuf> {
    let mut closed = Vec::new();
    for part in ["contracts", "reference", "submissions"] {
        closed.extend(suite.join(part).canonicalize());
    }
    let mut entries = Vec::new();
    for entry in std::env::split_paths(&std::env::var_os("PYTHONPATH").unwrap_or_default()) {
        if entry.is_absolute()
            && let Ok(entry) = entry.canonicalize()
            && !closed.iter().any(|folder| entry.starts_with(folder))
        {
            entries.push(entry);
        }
    }
    entries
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
