//! The native worker: a fork server, and the child that loads a shared library and calls its solver.
//!
//! The server is a fresh exec of a copy of the binary that holds no answers. Python has a server and
//! a worker of its own, which speak the same [`crate::protocol`].

mod abi;
mod chance;
mod channel;
mod crash_handlers;
mod native;
mod server;

use std::process::Command;

pub use server::{PROCESS_NAME, serve};

use crate::build::Interpreter;
use crate::code::Language;
use crate::{protocol, sandbox, value};

/// The command that runs the fork server for Python.
pub fn python_command(python: &Interpreter) -> Command {
    let settings = serde_json::json!({
        "file": Language::Python.working_name(),
        "path": python.path,
        "prefix": python.prefix,
        "result_limits": [value::MAX_VALUES, value::MAX_BYTES, value::MAX_DEPTH],
        "landlock_restrict_self": libc::SYS_landlock_restrict_self,
        "seccomp": libc::SYS_seccomp,
        "own_id": sandbox::OWN_ID,
        "unrung": protocol::UNRUNG,
        "thread_stack": sandbox::THREAD_STACK,
    });
    let mut command = Command::new(&python.program);
    // Without `site`, no .pth file runs and nothing of the user's is imported.
    command.args([
        "-S",
        "-B",
        "-Xutf8",
        "-c",
        include_str!("../language/python/templates/worker.py"),
        &settings.to_string(),
    ]);
    command.env_clear().env("PYTHONHASHSEED", "0").env("HOME", "/nonexistent");
    command.env("PYTHONIOENCODING", "utf-8:backslashreplace");
    // Or each worker would look up anew the functions that the server has never called.
    command.env("LD_BIND_NOW", "1");
    // A pool of threads that spin would spend a solver's CPU time and memory.
    command.env("OPENBLAS_NUM_THREADS", "1").env("OMP_NUM_THREADS", "1");
    command.envs(python.library_path.iter().map(|folder| ("LD_LIBRARY_PATH", folder)));
    command
}
