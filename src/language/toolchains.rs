//! Finding each language's toolchain, once, when it is first needed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::support::FoundProgram;
use super::table::of;
use crate::build::{Toolchain, identity, which};
use crate::cache::Cache;
use crate::code::Language;
use crate::digest;
use crate::error::{MachineError, NO_MORE_PROCESSES};

/// How long a toolchain's answers about itself are believed. Asking takes longer than a compile.
const REMEMBERED_SECONDS: u64 = 300;
/// The variables that can change what any program does.
const COMMON_VARIABLES: [&str; 3] = ["PATH", "HOME", "LD_LIBRARY_PATH"];

pub struct Toolchains {
    /// The suite's folder.
    suite: PathBuf,
    /// The programs that the suite names under `[toolchains]`.
    named: BTreeMap<Language, PathBuf>,
    cache: Option<Arc<Cache>>,
    found: BTreeMap<Language, OnceLock<Result<Toolchain, MachineError>>>,
}

/// A toolchain in the cache.
#[derive(Serialize, Deserialize)]
struct Remembered {
    /// When it was asked about itself, in seconds since 1970.
    asked_at: u64,
    toolchain: Toolchain,
}

impl Toolchains {
    pub fn new(
        suite: &Path,
        named: &BTreeMap<Language, PathBuf>,
        cache: Option<Arc<Cache>>,
    ) -> Toolchains {
        let found = Language::all().map(|language| (language, OnceLock::new())).collect();
        Toolchains { suite: suite.to_owned(), named: named.clone(), cache, found }
    }

    pub fn get(&self, language: Language) -> Result<&Toolchain, MachineError> {
        let found = self.found[&language]
            .get_or_init(|| self.find(language).map_err(|why| no_toolchain(language, &why)));
        found.as_ref().map_err(Clone::clone)
    }

    fn find(&self, language: Language) -> Result<Toolchain, String> {
        let support = of(language);
        let path = self.program(language)?;
        let linker = match support.links_through() {
            Some(other) => Some(self.get(other).map_err(|_| {
                let name = support.program_names().join(" or ");
                format!("{name} links through a {other} compiler, and there is none")
            })?),
            None => None,
        };
        let found = FoundProgram { path: &path, suite: &self.suite, linker };
        let Some(cache) = self.cache.as_deref() else { return probe(language, &found) };
        if !language.is_source() {
            return probe(language, &found);
        }
        let key = cache_key(language, &found);
        if let Some(toolchain) = recall(cache, &key) {
            log(language, &toolchain, "remembered a toolchain");
            return Ok(toolchain);
        }
        let remembered = Remembered { asked_at: now(), toolchain: probe(language, &found)? };
        cache.put(&key, &remembered);
        Ok(remembered.toolchain)
    }

    /// The program that the suite names for a language, or else the first of the usual ones on `PATH`.
    fn program(&self, language: Language) -> Result<PathBuf, String> {
        if let Some(named) = self.named.get(&language) {
            return which(named).ok_or(format!("{} is not a program", named.display()));
        }
        let usual = of(language).program_names();
        if usual.is_empty() {
            return Ok(PathBuf::new());
        }
        let found = usual.iter().find_map(|name| which(Path::new(name)));
        found.ok_or(format!("there is no {} on PATH", usual.join(" or ")))
    }
}

fn probe(language: Language, found: &FoundProgram) -> Result<Toolchain, String> {
    let mut toolchain = of(language).probe(found)?;
    toolchain.identity = identity(&toolchain.version, &toolchain.parts);
    log(language, &toolchain, "found a toolchain");
    Ok(toolchain)
}

fn log(language: Language, toolchain: &Toolchain, event: &str) {
    let Toolchain { version, program, .. } = toolchain;
    tracing::debug!(language = language.key(), version, ?program, "{event}");
}

/// The toolchain in the cache, if it was asked lately and none of its files has changed since.
fn recall(cache: &Cache, key: &str) -> Option<Toolchain> {
    let Remembered { asked_at, toolchain } = cache.get(key)?;
    let is_recent = now().abs_diff(asked_at) < REMEMBERED_SECONDS;
    if is_recent && toolchain.identity == identity(&toolchain.version, &toolchain.parts) {
        return Some(toolchain);
    }
    None
}

/// A hash of all that decides which toolchain is behind a program, which may be a version manager's shim.
fn cache_key(language: Language, found: &FoundProgram) -> String {
    let mut settings = of(language).toolchain_settings(found.suite);
    settings.files.push(found.path.to_owned());
    let mut parts =
        vec![env!("MUTAGRADE_BUILD").to_owned(), identity(language.key(), &settings.files)];
    for name in COMMON_VARIABLES.iter().chain(settings.variables) {
        parts.push(format!("{:?}", std::env::var_os(name)));
    }
    if let Some(linker) = found.linker {
        parts.push(linker.identity.clone());
    }
    digest::sha256_of_parts(parts)
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

fn no_toolchain(language: Language, why: &str) -> MachineError {
    if why.contains(NO_MORE_PROCESSES) {
        return MachineError::new(format!("cannot use the {language} toolchain: {why}"));
    }
    MachineError(format!(
        "no {language} toolchain: {why}. Install one, or name it as `{}` under [toolchains] in \
         grader.toml",
        language.key()
    ))
}
