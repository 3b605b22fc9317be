//! The prelude that gives every answer a task's imports and helpers.

use std::collections::BTreeSet;

use super::declaration::Declaration;
use crate::code::{GivenFile, Language};
use crate::language;

/// The standard headers that the benchmark's harness puts before every C++ answer. It has `<fstream>`
/// too, which is slow to link, and of no use where there are no files.
const HARNESS_HEADERS: &str = "algorithm climits cmath cstring deque iostream list map math.h \
    numeric queue set sstream stack stdio.h stdlib.h string vector";
/// The libraries that the harness has for C++, by the folders of their headers.
const HARNESS_LIBRARIES: &str = "boost openssl";

pub fn of(declaration: &Declaration) -> GivenFile {
    if declaration.language == Language::Rust { rust(declaration) } else { cpp(declaration) }
}

fn rust(declaration: &Declaration) -> GivenFile {
    let given = declaration.given.trim();
    let mut text = String::new();
    let crates: BTreeSet<&str> = given.lines().filter_map(imported_crate).collect();
    if !crates.is_empty() {
        text += "// The grader has no crates. An answer may import these, but cannot use them.\n";
        for name in crates {
            text += &format!("extern crate {name};\n");
        }
        text.push('\n');
    }
    text += &format!("{given}\n");
    // Answers share a batch only if their preludes of one name are the same.
    let has_helpers = !language::of(Language::Rust).definitions(given).is_empty();
    let suffix = if has_helpers { format!("_{}", declaration.name) } else { String::new() };
    GivenFile { path: format!("given{suffix}.rs"), text }
}

/// The includes come first, since only those that open a prelude are precompiled.
fn cpp(declaration: &Declaration) -> GivenFile {
    let mut text = String::new();
    for header in HARNESS_HEADERS.split_whitespace() {
        text += &format!("#include <{header}>\n");
    }
    text += &format!("#pragma mutagrade optional {HARNESS_LIBRARIES}\nusing namespace std;\n");
    for line in declaration.given.trim().lines() {
        let compact = line.replace(' ', "");
        if compact.is_empty() || !text.lines().any(|known| is_repeated(known, &compact)) {
            text += &format!("{line}\n");
        }
    }
    GivenFile { path: "given.hpp".to_owned(), text }
}

/// Whether a line, given without its spaces, is an `#include` or a `using` that `known` is too.
fn is_repeated(known: &str, compact: &str) -> bool {
    (known.starts_with("#include") || known.starts_with("using "))
        && known.replace(' ', "") == compact
}

/// Code without the lines that import a crate, which would only mislead whoever reads it.
pub fn without_crates(declaration: &Declaration, code: &str) -> String {
    if declaration.language != Language::Rust {
        return code.to_owned();
    }
    code.split_inclusive('\n').filter(|line| imported_crate(line).is_none()).collect()
}

/// The crate that a line imports from, unless that is the standard library.
fn imported_crate(line: &str) -> Option<&str> {
    let path = line.strip_prefix("use ")?.trim_end().strip_suffix(';')?;
    let name = language::words(path).next()?;
    let is_a_type = name.starts_with(char::is_uppercase);
    if is_a_type || ["std", "core", "alloc", "self", "crate"].contains(&name) {
        return None;
    }
    Some(name)
}
