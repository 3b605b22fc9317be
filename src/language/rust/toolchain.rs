//! Finding out what rustc needs in order to run in the sandbox.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::build::{Runtime, Toolchain, ask, which};
use crate::{files, text};

/// Asks rustc about itself. It links through `c`, so it needs all that `c` needs.
pub fn probe(found: &Path, c: &Toolchain) -> Result<Toolchain, String> {
    let sysroot = ask(Command::new(found).args(["--print", "sysroot"]))?;
    let sysroot = Path::new(sysroot.lines().next().unwrap_or_default());
    // The program that was found may be rustup's shim.
    let program = which(&sysroot.join("bin/rustc")).unwrap_or(found.to_owned());
    let report = ask(Command::new(&program).arg("-vV"))?;
    let host = report.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();

    let mut toolchain = c.clone();
    toolchain.version = report.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    toolchain.flags.clear();
    toolchain.parts.push(program.clone());
    toolchain.readable.extend([program.clone(), sysroot.join("lib")]);
    toolchain.program = program;
    let mut runtime = Runtime::clone(&c.runtime);
    match shared_standard_library(sysroot, host) {
        Some(library) => runtime.preload.push(library),
        // A bare link relies on the fork server's copy of that library.
        None => toolchain.ld = None,
    }
    toolchain.runtime = runtime.into();
    Ok(toolchain)
}

fn shared_standard_library(sysroot: &Path, host: &str) -> Option<PathBuf> {
    for folder in [sysroot.join("lib/rustlib").join(host).join("lib"), sysroot.join("lib")] {
        for path in files::list(&folder).unwrap_or_default() {
            let name = text::file_name(&path);
            if name.starts_with("libstd-") && name.ends_with(".so") {
                return Some(path);
            }
        }
    }
    None
}
