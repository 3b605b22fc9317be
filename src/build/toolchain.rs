//! Finding each language's toolchain, and the files that it needs.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::{Runtime, c, python, rust};
use crate::error::MachineError;
use crate::submission::Language;
use crate::suite::Config;
use crate::text;

#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    /// The real program, not a shim or a wrapper.
    pub program: PathBuf,
    /// What records show, such as `gcc 12.2.0`.
    pub version: String,
    /// Changes when the toolchain does. It is part of every cache key.
    pub identity: String,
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
    pub fn has_shortcut(&self) -> bool {
        self.ld.is_some()
    }
}

/// Looks for each toolchain once, when it is first needed.
pub struct Toolchains {
    config: Config,
    found: [OnceLock<Result<Toolchain, MachineError>>; Language::SOURCE.len() + 1],
}

impl Toolchains {
    pub fn new(config: &Config) -> Toolchains {
        Toolchains { config: config.clone(), found: Default::default() }
    }

    pub fn get(&self, language: Language) -> Result<&Toolchain, MachineError> {
        let found = self.found[language as usize].get_or_init(|| {
            self.find(language).map_err(|why| {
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
        match language {
            Language::Rust => {
                let rustc = program(&["rustc"])?;
                let linker = self.get(Language::C);
                rust::probe(
                    &rustc,
                    linker.map_err(|_| "rustc links through a C compiler, and there is none")?,
                )
            }
            Language::C => c::probe(&program(&["gcc", "cc", "clang"])?, language),
            Language::Cpp => c::probe(&program(&["g++", "c++", "clang++"])?, language),
            Language::Python => python::probe(&program(&["python3", "python"])?, &self.config.root),
            Language::Prebuilt => Ok(Toolchain::default()),
        }
    }
}

/// The absolute path of a program that is named by its path, or by its name on `PATH`.
pub(super) fn which(program: &Path) -> Option<PathBuf> {
    let runnable =
        |path: &PathBuf| path.metadata().is_ok_and(|m| m.is_file() && m.mode() & 0o111 != 0);
    if program.components().count() > 1 {
        return std::path::absolute(program).ok().filter(runnable);
    }
    let search_path = std::env::var_os("PATH")?;
    // A relative entry could name a submitter's folder.
    let folders = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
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
    let last = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it said nothing");
    Err(format!("{program} fails ({}): {}", output.status, text::shorten(last, 300)))
}

/// A version, with the place, size and age of the files that make it up.
pub(super) fn identity<'a>(version: &str, files: impl IntoIterator<Item = &'a PathBuf>) -> String {
    let stamp = |path: &PathBuf| {
        let stamp = path.metadata().map(|found| (found.size(), found.mtime(), found.mtime_nsec()));
        format!("\n{} {:?}", path.display(), stamp.ok())
    };
    version.to_owned() + &files.into_iter().map(stamp).collect::<String>()
}
