//! Finding each language's toolchain, and the files that it needs.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{Runtime, c_toolchain, python, python_path, rust};
use crate::cache::Cache;
use crate::code::Language;
use crate::error::{MachineError, NO_MORE_PROCESSES};
use crate::suite::Config;
use crate::{digest, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real program, not a shim or a wrapper.
    pub program: PathBuf,
    /// What records show, such as `gcc 12.2.0`.
    pub version: String,
    /// The files and folders that change when the toolchain does.
    pub parts: Vec<PathBuf>,
    /// Its version and the state of its parts, which every cache key holds. It is filled in last.
    pub identity: String,
    /// Flags that depend on which compiler it is.
    pub flags: Vec<String>,
    /// What the compiler may read and run, beyond the system's libraries.
    pub readable: Vec<PathBuf>,
    /// The compiler's `PATH`.
    pub search_path: OsString,
    /// The C compiler through which it links.
    pub linker: PathBuf,
    /// The system's linker, where calling it directly will do.
    pub ld: Option<PathBuf>,
    pub runtime: Runtime,
}

impl Toolchain {
    pub fn is_gcc(&self) -> bool {
        self.version.starts_with("gcc")
    }

    pub fn has_shortcut(&self) -> bool {
        self.ld.is_some()
    }
}

/// How long a toolchain's answers about itself are believed. Asking takes longer than a compile.
const REMEMBERED_SECONDS: u64 = 300;

/// Looks for each toolchain once, when it is first needed.
pub struct Toolchains {
    config: Config,
    cache: Option<Arc<Cache>>,
    found: [OnceLock<Result<Toolchain, MachineError>>; Language::SOURCE.len() + 1],
}

impl Toolchains {
    pub fn new(config: &Config, cache: Option<Arc<Cache>>) -> Toolchains {
        Toolchains { config: config.clone(), cache, found: Default::default() }
    }

    pub fn get(&self, language: Language) -> Result<&Toolchain, MachineError> {
        let found = self.found[language as usize].get_or_init(|| {
            self.find(language).map_err(|why| {
                if why.contains(NO_MORE_PROCESSES) {
                    return MachineError::new(format!(
                        "cannot use the {language} toolchain: {why}"
                    ));
                }
                MachineError(format!(
                    "no {language} toolchain: {why}. Install one, or name it as `{}` under \
                     [toolchains] in grader.toml",
                    language.key()
                ))
            })
        });
        found.as_ref().map_err(Clone::clone)
    }

    fn find(&self, language: Language) -> Result<Toolchain, String> {
        let program = |usual: &[&str]| match self.config.toolchains.get(&language) {
            Some(named) => which(named).ok_or(format!("{} is not a program", named.display())),
            None => (usual.iter().find_map(|name| which(Path::new(name))))
                .ok_or(format!("there is no {} on PATH", usual.join(" or "))),
        };
        let found = match language {
            Language::Rust => program(&["rustc"])?,
            Language::C => program(&["gcc", "cc", "clang"])?,
            Language::Cpp => program(&["g++", "c++", "clang++"])?,
            Language::Python => program(&["python3", "python"])?,
            Language::Prebuilt => {
                return Ok(Toolchain {
                    runtime: c_toolchain::runtime(Vec::new(), Language::C),
                    ..Toolchain::default()
                });
            }
        };
        let linker = (language == Language::Rust).then(|| self.get(Language::C)).transpose();
        let linker = linker.map_err(|_| "rustc links through a C compiler, and there is none")?;
        let key = self.key(language, &found, linker);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
        let remembered = self.cache.as_ref().and_then(|cache| cache.get::<(u64, Toolchain)>(&key));
        let holds = |(when, known): &(u64, Toolchain)| {
            now.abs_diff(*when) < REMEMBERED_SECONDS
                && known.identity == identity(&known.version, &known.parts)
        };
        if let Some((_, known)) = remembered.filter(holds) {
            return Ok(known);
        }
        let mut toolchain = match (linker, language) {
            (Some(linker), _) => rust::probe(&found, linker),
            (_, Language::Python) => python::probe(&found, &self.config.root),
            _ => c_toolchain::probe(&found, language),
        }?;
        toolchain.identity = identity(&toolchain.version, &toolchain.parts);
        self.cache.iter().for_each(|cache| cache.put(&key, &(now, &toolchain)));
        Ok(toolchain)
    }

    /// All that decides which toolchain is behind `found`, if it is a shim of rustup's or pyenv's.
    fn key(&self, language: Language, found: &Path, linker: Option<&Toolchain>) -> String {
        let variable = |name| std::env::var_os(name).map(PathBuf::from);
        let names = [
            "PATH",
            "HOME",
            "LD_LIBRARY_PATH",
            "RUSTUP_HOME",
            "RUSTUP_TOOLCHAIN",
            "PYENV_ROOT",
            "PYENV_VERSION",
            "PYTHONPATH",
        ];
        let home = |name, usual| {
            variable(name).or_else(|| Some(variable("HOME")?.join(usual))).unwrap_or_default()
        };
        let suite = Path::new(".").join(&self.config.root).canonicalize().unwrap_or_default();
        let mut settings = vec![
            found.to_owned(),
            home("RUSTUP_HOME", ".rustup").join("settings.toml"),
            home("PYENV_ROOT", ".pyenv").join("version"),
        ];
        settings.extend(
            suite
                .ancestors()
                .map(|folder| folder.join(".python-version"))
                .filter(|file| file.exists()),
        );
        if language == Language::Python {
            settings.extend(python_path::entries(&self.config.root));
        }
        let asked =
            format!("{:?}", (language, names.map(variable), linker.map(|linker| &linker.identity)));
        digest::sha256_of_parts([env!("MUTAGRADE_BUILD"), &identity(&asked, &settings)])
    }
}

/// The absolute path of a program that is named by its path, or by its name on `PATH`.
pub(super) fn which(program: &Path) -> Option<PathBuf> {
    which_in(program, &std::env::var_os("PATH").unwrap_or_default())
}

/// As [`which`], with another value for `PATH`.
pub(super) fn which_in(program: &Path, search_path: &OsString) -> Option<PathBuf> {
    let runnable =
        |path: &PathBuf| path.metadata().is_ok_and(|m| m.is_file() && m.mode() & 0o111 != 0);
    if program.components().count() > 1 {
        return std::path::absolute(program).ok().filter(runnable);
    }
    // A relative entry could name a submitter's folder.
    let folders = std::env::split_paths(search_path).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(program)).find(runnable)
}

/// Asks a toolchain about itself, and gives all that it prints.
///
/// It runs at the root: shims read files such as `rust-toolchain.toml` from the working directory,
/// which may be a submitter's.
pub(super) fn ask(command: &mut Command) -> Result<String, String> {
    let program = Path::new(command.get_program()).display().to_string();
    if command.get_current_dir().is_none() {
        command.current_dir("/");
    }
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output();
    let output = output.map_err(|cause| format!("{program} does not start: {cause}"))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        return Ok(said);
    }
    let lines: Vec<&str> = said.lines().filter(|line| !line.trim().is_empty()).collect();
    let last_words = lines[lines.len().saturating_sub(2)..].join(" ");
    Err(format!("{program} fails ({}): {}", output.status, text::shorten(&last_words, 400)))
}

/// A version, with the place, size and age of the files that make it up.
fn identity(version: &str, files: &[PathBuf]) -> String {
    let stamp = |path: &PathBuf| {
        let stamp = path.metadata().map(|found| (found.size(), found.mtime(), found.mtime_nsec()));
        format!("\n{} {:?}", path.display(), stamp.ok())
    };
    version.to_owned() + &files.iter().map(stamp).collect::<String>()
}
