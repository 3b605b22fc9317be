//! The other files that an answer needs: its modules, headers and the sources that define what it calls.
//!
//! Only what the answer refers to is taken, so a test or a scratch file beside it cannot break it.

use std::collections::{BTreeSet, HashSet};
use std::ptr;

use super::naming::{base, folder, module_name, stem, without_copy_mark};
use super::source::{Source, words};
use super::tree::Obstacle;
use crate::build::tokens;
use crate::code::{Code, Helper, Language};

const MAX_HELPERS: usize = 500;
/// Helpers are written to disk for the compiler, so their paths must be ones that a disk takes.
const MAX_PATH: usize = 1000;
const MAX_NAME: usize = 255;

/// An answer with its helpers.
pub struct Assembly<'a> {
    pub code: Code,
    /// Each file that went into the code. The first is its main file.
    pub used: Vec<&'a Source<'a>>,
    /// The files that it refers to and that a limit keeps out.
    pub refused: Vec<Refused<'a>>,
}

pub struct Refused<'a> {
    pub source: &'a Source<'a>,
    pub limit: Obstacle,
}

/// The code that starts from `answer`.
pub fn assemble<'a>(
    answer: &'a Source<'a>,
    language: Language,
    all: &'a [Source<'a>],
) -> Assembly<'a> {
    let (main, text) = if language == Language::Rust {
        crate_root(answer, all)
    } else {
        (answer, answer.text().to_owned())
    };
    let home = folder(&main.entry.name);
    // C can reach a header through `..`, so there paths start from the submitter's top folder.
    let top = if matches!(language, Language::Rust | Language::Python) { home } else { "" };
    let mut unused: Vec<&Source> =
        all.iter().filter(|other| other.text.is_ok() && !ptr::eq(*other, main)).collect();
    let mut used = vec![main];
    let mut refused = Vec::new();
    let mut linked = BTreeSet::new();
    let mut next = 0;
    while next < used.len() && !unused.is_empty() {
        let from = used[next];
        next += 1;
        let mut found = match language {
            Language::Rust | Language::Python => modules(from, language, home, &unused),
            _ => included(from, &unused),
        };
        remove(&mut unused, &found);
        if matches!(language, Language::C | Language::Cpp) {
            let called = called(from, &[&used[..], &found].concat(), home, &unused);
            remove(&mut unused, &called);
            linked.extend(called.iter().map(|source| &source.entry.name));
            found.extend(called);
        }
        for source in found {
            match limit_on(&source.entry.name[top.len()..], used.len()) {
                Some(limit) => refused.push(Refused { source, limit }),
                None => used.push(source),
            }
        }
    }
    let helper = |source: &&Source| Helper {
        path: match base(&source.entry.name) {
            as_it_is if used.iter().any(|other| other.text().contains(as_it_is)) => {
                source.entry.name[top.len()..].to_owned()
            }
            _ => bare(&source.entry.name[top.len()..]),
        },
        text: source.text().to_owned(),
        linked: linked.contains(&source.entry.name),
    };
    let code = Code::new(language, text.as_bytes()).with_helpers(
        if language == Language::Rust { "" } else { home },
        used[1..].iter().map(helper).collect(),
    );
    Assembly { code, used, refused }
}

fn remove(sources: &mut Vec<&Source>, taken: &[&Source]) {
    if taken.is_empty() {
        return;
    }
    let taken: HashSet<_> = taken.iter().map(|source| ptr::from_ref(source.entry)).collect();
    sources.retain(|source| !taken.contains(&ptr::from_ref(source.entry)));
}

/// The limit that keeps a file out, if it would be the answer's `number`th helper.
fn limit_on(path: &str, number: usize) -> Option<Obstacle> {
    if number > MAX_HELPERS {
        return Some(Obstacle::over_limit(&format!("{MAX_HELPERS} helpers for one answer")));
    }
    if path.len() > MAX_PATH || path.split('/').any(|name| name.len() > MAX_NAME) {
        let limit = format!("{MAX_PATH} bytes in a path and {MAX_NAME} in a name");
        return Some(Obstacle::over_limit(&limit));
    }
    None
}

/// A path as its owner wrote it, before a platform made `util.h` into `util-1.h`.
fn bare(path: &str) -> String {
    let stem = stem(path);
    let rest = &base(path)[stem.len()..];
    format!("{}{}{}", folder(path), without_copy_mark(stem), rest.trim_end_matches(".txt"))
}

/// In a Cargo project, a module that reaches for its crate has to be built from the crate's root.
fn crate_root<'a>(answer: &'a Source<'a>, all: &'a [Source<'a>]) -> (&'a Source<'a>, String) {
    let name = &answer.entry.name;
    let reaches_up = tokens(answer.text(), Language::Rust)
        .windows(2)
        .any(|pair| matches!(pair, ["crate" | "super", ":"]));
    let is_root = |name: &str| matches!(base(name), "lib.rs" | "main.rs");
    let path_from = |root: &Source| {
        let path = name
            .strip_prefix(folder(&root.entry.name))?
            .strip_suffix(".rs")?
            .trim_end_matches("/mod");
        declared_modules(root.text())
            .contains(path.split('/').next()?)
            .then(|| path.replace('/', "::"))
    };
    let mut roots =
        all.iter().filter(|root| reaches_up && !is_root(name) && is_root(&root.entry.name));
    match roots.find_map(|root| Some((root, path_from(root)?))) {
        // A glob yields to a `use` of solve that the root may have already.
        Some((root, path)) => (root, format!("{}\nuse crate::{path}::*;\n", root.text())),
        None => (answer, answer.text().to_owned()),
    }
}

fn declared_modules(text: &str) -> BTreeSet<&str> {
    let words = tokens(text, Language::Rust);
    let named = |at: usize| match words[at..] {
        ["mod", name, ";", ..] => Some(name),
        ["path", "=", file, ..] | ["include", "!", "(", file, ..] => {
            Some(stem(file.trim_matches('"')))
        }
        _ => None,
    };
    (0..words.len()).filter_map(named).collect()
}

/// The Rust modules that `from` declares, or the Python modules that it imports.
fn modules<'a>(
    from: &Source,
    language: Language,
    home: &str,
    unused: &[&'a Source<'a>],
) -> Vec<&'a Source<'a>> {
    let mut in_brackets = false;
    let imports = from.text().lines().map(str::trim_start).filter(|line| {
        let is_import = in_brackets || line.starts_with("import ") || line.starts_with("from ");
        in_brackets = is_import && (in_brackets || line.contains('(')) && !line.contains(')');
        is_import
    });
    let names = if language == Language::Rust {
        declared_modules(from.text())
    } else {
        imports.flat_map(words).collect()
    };
    let is_named = |other: &&Source| {
        let path = other.entry.name.strip_prefix(home).filter(|_| other.language == Some(language));
        path.is_some_and(|path| names.contains(module_name(path)))
    };
    unused.iter().copied().filter(is_named).collect()
}

fn included<'a>(from: &Source, unused: &[&'a Source<'a>]) -> Vec<&'a Source<'a>> {
    let words = tokens(from.text(), Language::C);
    let paths = words.windows(2).filter(|pair| pair[0] == "include" && pair[1].starts_with('"'));
    // The grader's own solve.h is found without help, unless it is reached through a folder.
    let paths: BTreeSet<&str> =
        paths.map(|pair| pair[1].trim_matches('"')).filter(|&path| path != "solve.h").collect();
    let nearest = |path: &&str| {
        let alike = unused.iter().copied().filter(|other| {
            [base(&other.entry.name), base(&bare(&other.entry.name))].contains(&base(path))
        });
        let shared = |other: &&Source| {
            other
                .entry
                .name
                .split('/')
                .zip(from.entry.name.split('/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        alike.max_by_key(shared)
    };
    paths.iter().filter_map(nearest).collect()
}

/// The sources that define a function which `from` names and nothing in `used` defines.
fn called<'a>(
    from: &Source,
    used: &[&Source],
    home: &str,
    unused: &[&'a Source<'a>],
) -> Vec<&'a Source<'a>> {
    let candidates = unused.iter().copied().filter(|other| {
        matches!(other.language, Some(Language::C | Language::Cpp))
            && other.entry.name.starts_with(home)
    });
    let candidates: Vec<&Source> = candidates.filter(|other| !other.may_be_an_answer()).collect();
    if candidates.is_empty() {
        return candidates;
    }
    let mut wanted: BTreeSet<&str> =
        tokens(from.text(), Language::C).into_iter().filter(|&word| word != "main").collect();
    for name in used.iter().flat_map(|source| &source.symbols().functions) {
        wanted.remove(name.as_str());
    }
    let externs: BTreeSet<&String> =
        used.iter().flat_map(|source| &source.symbols().externs).collect();
    let mut suppliers = Vec::new();
    for candidate in candidates {
        let symbols = candidate.symbols();
        let variables = symbols.variables.iter().filter(|name| externs.contains(name));
        let before = wanted.len();
        for name in symbols.functions.iter().chain(variables) {
            wanted.remove(name.as_str());
        }
        if wanted.len() < before {
            suppliers.push(candidate);
        }
    }
    suppliers
}
