//! What a file's name says: its language, its case, or that it is clutter.

use crate::code::Language;
use crate::files::MIB;
use crate::suite::{Case, Suite, normal};

/// A case with a longer id is found only by a name that is all of it.
const MAX_WORDS_IN_AN_ID: usize = 16;

/// Left by tools. `inside` is false for a name that could be a submitter's own.
pub fn is_clutter(name: &str, inside: bool) -> bool {
    const ANYWHERE: [&str; 4] = ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"];
    const INSIDE: [&str; 7] =
        ["target", "node_modules", "venv", "site-packages", "cmakefiles", "cargo.lock", "a.out"];
    const ENDINGS: [&str; 8] = ["~", ".bak", ".orig", ".swp", ".swo", ".tmp", ".pyc", ".o"];
    let name = name.to_lowercase();
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ANYWHERE.contains(&&*name)
        || (inside
            && (INSIDE.contains(&&*name) || ENDINGS.iter().any(|ending| name.ends_with(ending))))
}

pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder part of a path, with its closing `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - base(path).len()]
}

pub fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A name's stem and its extension in lower case, seen through a `.txt` that an editor added.
fn split(path: &str) -> (&str, String) {
    let name = base(path).trim_end();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match without_copy_mark(stem).rsplit_once('.') {
        Some((stem, inner)) if extension.eq_ignore_ascii_case("txt") => {
            (stem, inner.to_lowercase())
        }
        _ => (stem, extension.to_lowercase()),
    }
}

pub fn stem(path: &str) -> &str {
    split(path).0
}

/// Takes off the `-1` or ` (1)` that a platform or a browser adds to a name that is used again.
pub fn without_copy_mark(stem: &str) -> &str {
    let bare = stem.trim_end_matches(')').trim_end_matches(|c: char| c.is_ascii_digit());
    let marked = bare.strip_suffix(['-', '(']).filter(|_| bare.len() < stem.len());
    marked.map_or(stem, str::trim_end)
}

/// What code calls the file, folder or archive at this path, when it imports or includes it.
pub fn module_name(path: &str) -> &str {
    let name = match stem(path) {
        "mod" | "__init__" => base(folder(path).trim_end_matches('/')),
        stem => stem,
    };
    without_copy_mark(name)
}

pub fn language_of(path: &str) -> Option<Language> {
    Language::of_extension(&split(path).1)
}

pub fn is_header(path: &str) -> bool {
    matches!(&*split(path).1, "h" | "hpp" | "hh" | "hxx" | "inc")
}

pub fn is_zip(path: &str) -> bool {
    split(path).1 == "zip"
}

/// How much of such a file is read, if it is of any use in grading.
pub fn size_limit(path: &str) -> Option<u64> {
    match &*split(path).1 {
        "yml" => Some(256 * MIB),
        "txt" => Some(MIB),
        _ if is_header(path) => Some(Language::C.size_limit()),
        _ => language_of(path).map(Language::size_limit),
    }
}

/// The case that a file's name gives, or else the nearest of its folders that gives one.
pub fn case_named_by<'a>(path: &str, suite: &'a Suite) -> Option<&'a Case> {
    let folders = path.rsplit('/').skip(1).map(|name| if is_zip(name) { stem(name) } else { name });
    let mut names = [stem(path)].into_iter().chain(folders);
    names.find_map(|name| {
        suite
            .find(name)
            .or_else(|| suite.find(without_copy_mark(name)))
            .or_else(|| mentioned(name, suite))
    })
}

/// The one case that a name such as `lab2_BackwardEuler_final` mentions.
fn mentioned<'a>(name: &str, suite: &'a Suite) -> Option<&'a Case> {
    let name = normal(name);
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (1..=words.len().min(MAX_WORDS_IN_AN_ID)).rev().find_map(|length| {
        let mut found =
            words.windows(length).filter_map(|run| suite.find_run_together(&run.concat()));
        let first = found.next()?;
        Some(found.all(|other| other.id == first.id).then_some(first))
    })?
}
