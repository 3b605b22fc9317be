//! The other files that an answer needs: its modules, headers and the sources that define what it calls.
//!
//! Only what the answer refers to is taken, so a test or a scratch file beside it cannot break it.

use std::collections::BTreeSet;

use super::naming::{base, folder, stem, without_copy_mark};
use super::source::{Source, definitions, words};
use crate::build::tokens;
use crate::submission::{Code, Helper, Language};

const MAX_HELPERS: usize = 64;
const MAX_PATH: usize = 200;

/// The code that starts from `answer`, and each file that went into it. The first is its main file.
pub fn assemble<'a>(
    answer: &'a Source<'a>,
    language: Language,
    all: &'a [Source<'a>],
) -> (Code, Vec<&'a Source<'a>>) {
    let (main, text) = if language == Language::Rust {
        crate_root(answer, all)
    } else {
        (answer, answer.text().to_owned())
    };
    let home = folder(&main.entry.name);
    let mut used = vec![main];
    let mut linked = BTreeSet::new();
    let mut next = 0;
    while let Some(&from) = used.get(next).filter(|_| used.len() <= MAX_HELPERS) {
        let unused =
            all.iter().filter(|other| other.text.is_ok() && other.entry.name.len() <= MAX_PATH);
        let unused: Vec<&Source> =
            unused.filter(|other| !used.iter().any(|known| std::ptr::eq(*known, *other))).collect();
        let found = match language {
            _ if unused.is_empty() => break,
            Language::Rust | Language::Python => modules(from, language, home, &unused),
            _ => {
                let included = included(from, &unused);
                let rest = unused
                    .iter()
                    .copied()
                    .filter(|other| !included.iter().any(|known| std::ptr::eq(*known, *other)));
                let called = called(from, &[&used[..], &included].concat(), home, rest);
                linked.extend(called.iter().map(|source| &source.entry.name));
                [included, called].concat()
            }
        };
        used.extend(found);
        next += 1;
    }
    // C can reach a header through `..`, so there paths start from the submitter's top folder.
    let top = if matches!(language, Language::Rust | Language::Python) { home } else { "" };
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
    (code, used)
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
        let module = |path| {
            if matches!(stem(path), "mod" | "__init__") {
                base(folder(path).trim_end_matches('/'))
            } else {
                stem(path)
            }
        };
        path.is_some_and(|path| names.contains(without_copy_mark(module(path))))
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
    unused: impl Iterator<Item = &'a Source<'a>>,
) -> Vec<&'a Source<'a>> {
    let candidates = unused.filter(|other| {
        matches!(other.language, Some(Language::C | Language::Cpp))
            && other.entry.name.starts_with(home)
    });
    let candidates: Vec<&Source> = candidates.filter(|other| !other.may_be_an_answer()).collect();
    if candidates.is_empty() {
        return candidates;
    }
    let mut wanted: BTreeSet<&str> =
        tokens(from.text(), Language::C).into_iter().filter(|&word| word != "main").collect();
    for name in used.iter().flat_map(|source| definitions(source.text(), Language::C)) {
        wanted.remove(name);
    }
    let declared: BTreeSet<&str> = used
        .iter()
        .flat_map(|source| source.text().split("extern").skip(1))
        .flat_map(|after| words(after.split(';').next().unwrap_or_default()))
        .collect();
    let supplies = |other: &&'a Source<'a>| {
        let words = tokens(other.text(), Language::C);
        let variables = words
            .windows(2)
            .filter(|pair| matches!(pair[1], "=" | "[") && declared.contains(pair[0]));
        let names =
            definitions(other.text(), Language::C).into_iter().chain(variables.map(|pair| pair[0]));
        names.filter(|name| wanted.remove(*name)).count() > 0
    };
    candidates.into_iter().filter(supplies).collect()
}
