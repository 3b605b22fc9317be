//! A compiler or an interpreter as the grader knows it, and the means of finding out about one.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::artifact::Runtime;
use crate::text;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real program, not a shim or a wrapper.
    pub program: PathBuf,
    /// What records show, such as `gcc 12.2.0`.
    pub version: String,
    /// The files and folders that change when the toolchain does.
    pub parts: Vec<PathBuf>,
    /// The [`identity`] of its version and parts, which every cache key holds. It is filled in last.
    pub identity: String,
    /// The flags that depend on which compiler it is.
    pub flags: Vec<String>,
    /// What the compiler may read and run, beyond the system's libraries.
    pub readable: Vec<PathBuf>,
    /// The compiler's `PATH`.
    pub search_path: OsString,
    /// The compiler driver through which it links in full.
    pub linker: PathBuf,
    /// The system's linker, if calling it directly will do for a bare link.
    pub ld: Option<PathBuf>,
    /// The program that gives the line of an address in a library, if there is one.
    pub addr2line: Option<PathBuf>,
    pub runtime: Arc<Runtime>,
}

impl Toolchain {
    pub fn can_link_bare(&self) -> bool {
        self.ld.is_some()
    }
}

/// The absolute path of a program that is named by its path, or by its name on `PATH`.
pub fn which(program: &Path) -> Option<PathBuf> {
    which_in(program, &std::env::var_os("PATH").unwrap_or_default())
}

/// As [`which`], with another value for `PATH`.
pub fn which_in(program: &Path, search_path: &OsStr) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return std::path::absolute(program).ok().filter(|path| is_executable(path));
    }
    // A relative entry could name a submitter's folder.
    let folders = std::env::split_paths(search_path).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(program)).find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.mode() & 0o111 != 0)
}

/// Runs a command that asks a toolchain about itself, and gives all that it prints.
///
/// Unless the command has a working directory, it runs in `/`. Shims read files such as
/// `rust-toolchain.toml` from the working directory, which may be a submitter's.
pub fn ask(command: &mut Command) -> Result<String, String> {
    let program = Path::new(command.get_program()).display().to_string();
    if command.get_current_dir().is_none() {
        command.current_dir("/");
    }
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output();
    let output = output.map_err(|cause| format!("{program} does not start: {cause}"))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        return Ok(printed);
    }
    let lines: Vec<&str> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    let last_lines = lines[lines.len().saturating_sub(2)..].join(" ");
    Err(format!("{program} fails ({}): {}", output.status, text::shorten(&last_lines, 400)))
}

/// A version with the path, size and time of each of these files: text that changes when any does.
pub fn identity(version: &str, files: &[PathBuf]) -> String {
    let mut identity = version.to_owned();
    for path in files {
        identity += &format!("\n{}", path.display());
        if let Ok(found) = path.metadata() {
            identity += &format!(" {} {}.{}", found.size(), found.mtime(), found.mtime_nsec());
        }
    }
    identity
}
