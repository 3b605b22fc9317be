//! Finding out what a Python interpreter needs in order to run in the sandbox.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::search_path;
use crate::build::{Runtime, ServerCommand, Toolchain, ask};
use crate::code::Language;
use crate::language::support::{ToolchainSettings, manager_folder};
use crate::{protocol, sandbox, value};

const OLDEST: [u32; 3] = [3, 9, 0];

/// The name and the source of each module that the worker's `__init__.py` can import.
pub const WORKER_MODULES: [[&str; 2]; 11] = [
    ["channel", include_str!("templates/worker/channel.py")],
    ["entry", include_str!("templates/worker/entry.py")],
    ["errors", include_str!("templates/worker/errors.py")],
    ["loading", include_str!("templates/worker/loading.py")],
    ["server", include_str!("templates/worker/server.py")],
    ["settings", include_str!("templates/worker/settings.py")],
    ["sources", include_str!("templates/worker/sources.py")],
    ["steps", include_str!("templates/worker/steps.py")],
    ["surroundings", include_str!("templates/worker/surroundings.py")],
    ["syntax", include_str!("templates/worker/syntax.py")],
    ["values", include_str!("templates/worker/values.py")],
];

/// What `templates/probe.py` prints.
#[derive(Deserialize)]
struct Interpreter {
    executable: PathBuf,
    version: [u32; 3],
    /// Its `sys.path`.
    path: Vec<PathBuf>,
    prefix: PathBuf,
    /// Where Python itself is installed, if `prefix` is a virtual environment.
    base_prefix: PathBuf,
    has_ctypes: bool,
    /// The name of each of [`WORKER_MODULES`], and its compiled code in hexadecimal.
    modules: Vec<(String, String)>,
}

/// What decides which Python a pyenv shim stands for, and what a solver can import.
pub fn settings(suite: &Path) -> ToolchainSettings {
    let mut files = vec![manager_folder("PYENV_ROOT", ".pyenv").join("version")];
    for folder in Path::new(".").join(suite).canonicalize().unwrap_or_default().ancestors() {
        let file = folder.join(".python-version");
        if file.exists() {
            files.push(file);
        }
    }
    files.extend(search_path::entries());
    ToolchainSettings { variables: &["PYENV_ROOT", "PYENV_VERSION"], files }
}

/// Asks an interpreter about itself. `suite` is where a shim looks for its `.python-version`.
pub fn probe(found: &Path, suite: &Path) -> Result<Toolchain, String> {
    let python = Interpreter::behind(found, suite)?;
    python.check()?;
    let installed = python.installed_path();
    let added = search_path::entries();
    let modules: Vec<PathBuf> =
        added.iter().flat_map(|entry| search_path::modules(entry)).collect();
    let path = [&added[..], &installed].concat();
    // Installing a package touches its folder, and may turn a crash into a pass.
    let parts = [&path[..], &modules, std::slice::from_ref(&python.executable)].concat();
    let runtime = Runtime {
        server: Some(python.server_command(&path)),
        readable: [python.library_folders(), installed].concat(),
        users_modules: modules,
        listable: added,
        preload: Vec::new(),
    };
    Ok(Toolchain {
        version: python.version(),
        program: python.executable,
        parts,
        runtime: runtime.into(),
        ..Toolchain::default()
    })
}

impl Interpreter {
    /// The interpreter that `program` starts.
    fn behind(program: &Path, suite: &Path) -> Result<Interpreter, String> {
        let mut command = Command::new(program);
        command.args(["-E", "-c", include_str!("templates/probe.py")]);
        command.args(WORKER_MODULES.as_flattened());
        let printed = ask(command.current_dir(Path::new(".").join(suite)))?;
        let answer = printed.lines().find_map(|line| serde_json::from_str(line).ok());
        answer.ok_or(format!("{} does not answer as Python does", program.display()))
    }

    fn version(&self) -> String {
        let [major, minor, patch] = self.version;
        format!("Python {major}.{minor}.{patch}")
    }

    /// Fails if the worker cannot run on it.
    fn check(&self) -> Result<(), String> {
        let program = self.executable.display();
        if self.version < OLDEST {
            return Err(format!(
                "{program} is {}, and 3.9 is the oldest that will do",
                self.version()
            ));
        }
        if !self.has_ctypes {
            return Err(format!("{program} lacks ctypes, through which a worker confines itself"));
        }
        Ok(())
    }

    fn library_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for prefix in [&self.prefix, &self.base_prefix] {
            folders.extend([prefix.join("lib"), prefix.join("lib64")]);
        }
        folders
    }

    /// The entries of `sys.path` that hold the standard library or installed packages.
    ///
    /// The others come from `.pth` files, which can put any project of the user's on the path.
    fn installed_path(&self) -> Vec<PathBuf> {
        let libraries = self.library_folders();
        let mut path = self.path.clone();
        path.retain(|entry| {
            libraries.iter().any(|folder| entry.starts_with(folder))
                || entry.iter().any(|part| part == "site-packages" || part == "dist-packages")
        });
        path
    }

    /// The command that runs `templates/worker/`, whose solvers import from `path`.
    fn server_command(&self, path: &[PathBuf]) -> ServerCommand {
        let settings = serde_json::json!({
            "file": Language::Python.working_name(),
            "path": path,
            "prefix": self.prefix,
            "result_limits": [value::MAX_VALUES, value::MAX_BYTES, value::MAX_DEPTH],
            "landlock_restrict_self": libc::SYS_landlock_restrict_self,
            "seccomp": libc::SYS_seccomp,
            "own_id": sandbox::OWN_ID,
            "most_unannounced": protocol::MAX_UNANNOUNCED_BYTES,
            "thread_stack": sandbox::THREAD_STACK,
        });
        // With -S, no .pth file runs and nothing of the user's is imported.
        let script = include_str!("templates/worker/__init__.py");
        let args = ["-S", "-B", "-Xutf8", "-c", script, &settings.to_string()];
        ServerCommand {
            program: self.executable.clone(),
            args: args.map(str::to_owned).into(),
            environment: self.server_environment(),
        }
    }

    fn server_environment(&self) -> Vec<(String, String)> {
        let variables = [
            ("PYTHONHASHSEED", "0"),
            ("HOME", "/nonexistent"),
            ("USER", "student"),
            // Matplotlib wants a folder that seems writable. Any user has this one, and it has no files.
            ("MPLCONFIGDIR", "/proc/self/fd"),
            ("MPLBACKEND", "agg"),
            ("PYTHONIOENCODING", "utf-8:backslashreplace"),
            // Or each worker would look up anew the functions that the server has never called.
            ("LD_BIND_NOW", "1"),
            // A pool of threads that spin would spend a solver's CPU time and memory.
            ("OPENBLAS_NUM_THREADS", "1"),
            ("OMP_NUM_THREADS", "1"),
        ];
        let mut environment: Vec<(String, String)> =
            variables.map(|(name, value)| (name.into(), value.into())).into();
        for (name, code) in &self.modules {
            environment.push((format!("_mutagrade_{name}"), code.clone()));
        }
        // Some builds of Python find their own shared library only through this variable.
        let users = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        if let Some(own) =
            std::env::split_paths(&users).find(|it| it.starts_with(&self.base_prefix))
        {
            environment.push(("LD_LIBRARY_PATH".to_owned(), own.display().to_string()));
        }
        environment
    }
}
