//! The other files that an answer needs: its modules, headers and the sources that define what it calls.
//!
//! Only what the answer refers to is taken, so a test or a scratch file beside it cannot break it.

use std::collections::{BTreeSet, HashSet};

use super::entry::Obstacle;
use super::handed_out::is_copy_of;
use super::naming::{base, folder, module_name, stem, without_copy_mark};
use super::selected::function_of;
use super::source::Source;
use crate::code::{Code, Helper, Language};
use crate::language::{self, HelperSearch, LanguageSupport, SourceFile};
use crate::suite::Case;

const MAX_HELPERS: usize = 500;
/// Helpers are written to disk for the compiler, so their paths must be ones that a disk takes.
const MAX_PATH: usize = 1000;
const MAX_NAME: usize = 255;

/// An answer with its helpers.
pub struct Assembly<'a> {
    pub code: Code,
    /// Each file that went into the code. The first is the main file.
    pub used: Vec<&'a Source<'a>>,
    /// The files that the code refers to and that a limit keeps out.
    pub refused: Vec<RefusedHelper<'a>>,
}

/// A file that an answer needs, and the limit that keeps it out.
pub struct RefusedHelper<'a> {
    pub source: &'a Source<'a>,
    pub limit: Obstacle,
}

/// Gathers the files that `answer` needs from among `all` of its submitter's, and makes them one `Code`.
pub fn assemble<'a>(
    answer: &'a Source<'a>,
    language: Language,
    case: &'a Case,
    all: &'a [Source<'a>],
) -> Assembly<'a> {
    let support = language::of(language);
    let files: Vec<SourceFile> = all.iter().map(source_file).collect();
    let (main, text) = match support.project_root(source_file(answer), &files) {
        Some(root) => (&all[root.index], root.text),
        None => (answer, answer.text().to_owned()),
    };
    let mut search = Search {
        language,
        case,
        home: folder(&main.entry.name),
        used: vec![main],
        unused: all
            .iter()
            .filter(|other| !other.is_a_selftest())
            .filter(|other| {
                other.text.is_ok() && other.notebook.is_none() && other.place != main.place
            })
            .collect(),
        linked: HashSet::new(),
        refused: Vec::new(),
    };
    // Each file that is taken may refer to more.
    let mut next = 0;
    while next < search.used.len() && !search.unused.is_empty() {
        search.take_helpers_of(search.used[next]);
        next += 1;
    }
    let helpers = search.used[1..].iter().map(|source| search.helper(source)).collect();
    let home = if support.helper_rules().knows_its_folder { search.home } else { "" };
    let code = Code::new(language, text.as_bytes()).with_helpers(home, helpers);
    Assembly { code, used: search.used, refused: search.refused }
}

fn source_file<'a>(source: &'a Source) -> SourceFile<'a> {
    SourceFile { path: &source.entry.name, text: source.text() }
}

/// The search for one answer's helpers.
struct Search<'a> {
    language: Language,
    case: &'a Case,
    /// The folder of the answer's main file.
    home: &'a str,
    used: Vec<&'a Source<'a>>,
    unused: Vec<&'a Source<'a>>,
    /// The paths of the helpers that are compiled by themselves, rather than included.
    linked: HashSet<&'a str>,
    refused: Vec<RefusedHelper<'a>>,
}

impl<'a> Search<'a> {
    fn support(&self) -> &'static dyn LanguageSupport {
        language::of(self.language)
    }

    /// Takes every unused file that `from` refers to, as far as the limits allow.
    fn take_helpers_of(&mut self, from: &Source) {
        let mut found;
        match self.support().helper_rules().search {
            HelperSearch::ByModuleName => {
                found = self.modules_named_by(from);
                self.set_aside(&found);
            }
            HelperSearch::ByIncludeOrSymbol => {
                found = self.files_included_by(from);
                self.set_aside(&found);
                let called = self.files_called_by(from, &found);
                self.set_aside(&called);
                self.linked.extend(called.iter().map(|source| source.entry.name.as_str()));
                found.extend(called);
            }
        }
        for source in found {
            match limit_on(self.path_in_build(source), self.used.len()) {
                Some(limit) => self.refused.push(RefusedHelper { source, limit }),
                None => self.used.push(source),
            }
        }
    }

    /// Takes files out of those that are unused.
    fn set_aside(&mut self, found: &[&Source]) {
        if !found.is_empty() {
            let found: HashSet<_> = found.iter().map(|source| source.place).collect();
            self.unused.retain(|source| !found.contains(&source.place));
        }
    }

    /// The unused modules, in or below the answer's folder, that `from` declares or imports.
    fn modules_named_by(&self, from: &Source) -> Vec<&'a Source<'a>> {
        let names: BTreeSet<&str> =
            self.support().imports(from.text()).into_iter().map(stem).collect();
        let mut modules = Vec::new();
        for &other in &self.unused {
            if other.language == Some(self.language)
                && let Some(path) = other.entry.name.strip_prefix(self.home)
                && names.contains(module_name(path))
            {
                modules.push(other);
            }
        }
        modules
    }

    /// For each file name that `from` includes, the unused file of that name that is nearest to it.
    fn files_included_by(&self, from: &Source) -> Vec<&'a Source<'a>> {
        let mut included = Vec::new();
        for path in self.support().imports(from.text()) {
            let namesakes = self.unused.iter().filter(|other| {
                base(&other.entry.name) == base(path)
                    || base(&original(&other.entry.name)) == base(path)
            });
            let nearest =
                namesakes.max_by_key(|other| shared_folders(&other.entry.name, &from.entry.name));
            if let Some(&nearest) = nearest {
                included.push(nearest);
            }
        }
        included
    }

    /// The unused sources that define something which `from` names, and which is not defined yet.
    ///
    /// `included` are the files that have just been found for `from`.
    fn files_called_by(&self, from: &Source, included: &[&Source]) -> Vec<&'a Source<'a>> {
        let candidates: Vec<&Source> =
            self.unused.iter().copied().filter(|other| self.could_be_linked(other)).collect();
        if candidates.is_empty() {
            return candidates;
        }
        let support = self.support();
        let mut undefined: BTreeSet<&str> = support.tokens(from.text()).into_iter().collect();
        undefined.remove("main");
        let mut externs = BTreeSet::new();
        for source in self.used.iter().chain(included) {
            let symbols = source.symbols(support);
            for function in &symbols.functions {
                undefined.remove(function.as_str());
            }
            externs.extend(&symbols.externs);
        }
        let mut called = Vec::new();
        for candidate in candidates {
            let symbols = candidate.symbols(support);
            let variables = symbols.variables.iter().filter(|name| externs.contains(name));
            let mut supplies_any = false;
            for name in symbols.functions.iter().chain(variables) {
                supplies_any |= undefined.remove(name.as_str());
            }
            if supplies_any {
                called.push(candidate);
            }
        }
        called
    }

    /// Whether a file is a source of the answer's family, in or below its folder, and no rival answer.
    ///
    /// A copy of a prelude is not linked, since the build has that prelude already.
    fn could_be_linked(&self, other: &Source) -> bool {
        let Some(language) = other.language else { return false };
        let preludes = self.language.preludes(&self.case.contract.preludes);
        language::of(language).helper_rules().search == HelperSearch::ByIncludeOrSymbol
            && other.entry.name.starts_with(self.home)
            && !other.defines(function_of(self.case))
            && !preludes.iter().any(|prelude| is_copy_of(other, prelude))
    }

    /// A helper's path as the build will have it.
    ///
    /// An include can go up through `..`, so for those languages paths start at the submitter's top folder.
    fn path_in_build<'s>(&self, source: &'s Source) -> &'s str {
        match self.support().helper_rules().search {
            HelperSearch::ByModuleName => &source.entry.name[self.home.len()..],
            HelperSearch::ByIncludeOrSymbol => &source.entry.name,
        }
    }

    fn helper(&self, source: &Source) -> Helper {
        let path = self.path_in_build(source);
        let is_named_as_it_is = self.used.iter().any(|other| other.text().contains(base(path)));
        Helper {
            path: if is_named_as_it_is { path.to_owned() } else { original(path) },
            text: source.text().to_owned(),
            linked: self.linked.contains(source.entry.name.as_str()),
        }
    }
}

/// How many parts two paths start with in common.
fn shared_folders(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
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
fn original(path: &str) -> String {
    let stem = stem(path);
    let rest = &base(path)[stem.len()..];
    format!("{}{}{}", folder(path), without_copy_mark(stem), rest.trim_end_matches(".txt"))
}
