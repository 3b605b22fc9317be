//! Finding out what a gcc or a clang needs in order to run in the sandbox.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::variant::Variant;
use crate::build::{Runtime, Toolchain, ask, which, which_in};

/// The programs that a compiler runs to assemble and to link.
const BINUTILS: [&str; 3] = ["as", "ld", "ld.bfd"];

/// What clang refuses by default and gcc 12 takes.
pub const CLANG_LENIENCE: [&str; 7] = [
    "-Wno-unknown-warning-option",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-register",
];
/// Fills each local variable with a fixed pattern before the solver's own code can set it.
pub const FILL_VARIABLES: &str = "-ftrivial-auto-var-init=pattern";

/// What a worker needs for a library that uses only the system's C library.
pub fn plain_runtime() -> Runtime {
    Runtime { preload: vec![PathBuf::from("libm.so.6")], ..Runtime::default() }
}

/// What a worker needs for the output of a compiler whose own libraries are in these folders.
fn runtime(libraries: Vec<PathBuf>, variant: Variant) -> Runtime {
    let mut runtime = plain_runtime();
    let mut candidates = libraries.iter().map(|folder| folder.join("libstdc++.so"));
    if variant == Variant::Cpp
        && let Some(standard_library) = candidates.find(|path| path.exists())
    {
        runtime.preload.push(standard_library);
    }
    Runtime { readable: libraries, ..runtime }
}

/// Asks a compiler for its version, and for every program, header and library that it uses.
pub fn probe(found: &Path, variant: Variant) -> Result<Toolchain, String> {
    let users_path = std::env::var_os("PATH").unwrap_or_default();
    let report =
        ask(driver(found, &users_path).args(["-v", "-E", "-x", variant.name(), "/dev/null"]))?;
    let (family, number) =
        version(&report).ok_or(format!("{} is neither gcc nor clang", found.display()))?;

    // Behind ccache or a script, gcc says where it really is.
    let real = fields(&report, "COLLECT_GCC=").find_map(|path| which(Path::new(path)));
    let program = real.unwrap_or(found.to_owned());
    let search_path = search_path(&program)?;
    let mut programs = vec![program.clone()];
    let mut ld = None;
    for name in BINUTILS {
        // The driver names a program of its own by its path, and any other by its name alone.
        let answer = ask(driver(found, &search_path).arg(format!("-print-prog-name={name}")))?;
        let tool = which_in(Path::new(answer.lines().next().unwrap_or(name)), &search_path);
        if name == "ld" {
            ld = tool.clone();
        }
        programs.extend(tool);
    }
    let addr2line = ld.as_deref().and_then(addr2line_beside);
    programs.extend(addr2line.clone());

    let mut libraries = folders(&report, "LIBRARY_PATH=");
    if family == "clang" {
        let listed = ask(driver(found, &search_path).arg("-print-search-dirs"))?;
        libraries.extend(folders(&listed, "libraries: ="));
        libraries.extend(libraries_beside(&program));
    }
    let mut readable = include_folders(&report);
    readable.extend(folders(&report, "COMPILER_PATH="));
    readable.extend(fields(&report, "Configuration file: ").map(PathBuf::from));
    readable.extend(libraries.iter().cloned());
    readable.extend(programs.iter().cloned());
    readable.extend(programs.iter().filter_map(|program| libraries_beside(program)));
    Ok(Toolchain {
        parts: programs,
        identity: String::new(),
        flags: flags(family, number, variant),
        search_path,
        readable,
        runtime: runtime(libraries, variant).into(),
        ld,
        addr2line,
        linker: program.clone(),
        program,
        version: format!("{family} {number}"),
    })
}

/// The `addr2line` that was installed with a linker, as in `x86_64-linux-gnu-addr2line`, or else the user's.
fn addr2line_beside(ld: &Path) -> Option<PathBuf> {
    let real = ld.canonicalize().ok()?;
    let name = real.file_name()?.to_str()?;
    let prefix = name.rsplit_once("ld").map_or("", |(prefix, _)| prefix);
    which(&real.with_file_name(format!("{prefix}addr2line")))
        .or_else(|| which(Path::new("addr2line")))
}

/// Whether a C or C++ compiler can fill the variables that a solver never sets.
pub fn fills_variables(toolchain: &Toolchain) -> bool {
    toolchain.flags.iter().any(|flag| flag == FILL_VARIABLES)
}

/// The flags that depend on the compiler. They bring each one as near as they can to gcc 12.
fn flags(family: &str, version: &str, variant: Variant) -> Vec<String> {
    let major: u32 = version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0);
    let mut flags = Vec::new();
    if family == "clang" {
        flags.extend(CLANG_LENIENCE);
        flags.push("-Wsometimes-uninitialized");
    } else if variant == Variant::Cpp {
        // Or g++ drops the filling of an object whose constructor is about to run.
        flags.push("-fno-lifetime-dse");
    } else if major >= 14 {
        // gcc 14 made errors of implicit declarations and of some pointer conversions.
        flags.push("-fpermissive");
    }
    let first_that_fills = if family == "clang" { 8 } else { 12 };
    if major >= first_that_fills {
        flags.push(FILL_VARIABLES);
    }
    flags.into_iter().map(str::to_owned).collect()
}

/// A command for the compiler's driver. Variables such as `CPATH` are left out, since they would add
/// folders that the confined compiler never uses.
fn driver(program: &Path, search_path: &OsStr) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", search_path);
    command
}

/// The compiler's `PATH`: its own folder first, and then wherever the user's assembler and linker are.
fn search_path(program: &Path) -> Result<OsString, String> {
    let mut programs = vec![program.to_owned()];
    programs.extend(program.canonicalize());
    programs.extend(BINUTILS.iter().filter_map(|name| which(Path::new(name))));
    let mut folders: Vec<&Path> = programs.iter().filter_map(|path| path.parent()).collect();
    folders.dedup();
    std::env::join_paths(folders).map_err(|cause| cause.to_string())
}

/// The folder of a program's own shared libraries, if it is installed as `<prefix>/bin/<name>`.
fn libraries_beside(program: &Path) -> Option<PathBuf> {
    let real = program.canonicalize().ok()?;
    let folder = real.parent()?;
    if folder.ends_with("bin") { Some(folder.with_file_name("lib")) } else { None }
}

/// The compiler's family, `gcc` or `clang`, and its version number.
fn version(report: &str) -> Option<(&'static str, &str)> {
    ["gcc", "clang"].into_iter().find_map(|family| {
        let (_, after) = report.split_once(&format!("{family} version "))?;
        Some((family, after.split_whitespace().next()?))
    })
}

/// The rest of each line of a report that starts with `label`.
fn fields<'a>(report: &'a str, label: &'a str) -> impl Iterator<Item = &'a str> {
    report.lines().filter_map(move |line| line.strip_prefix(label))
}

/// The folders that the lines with this label list, as `PATH` does.
fn folders(report: &str, label: &str) -> Vec<PathBuf> {
    fields(report, label).flat_map(std::env::split_paths).collect()
}

/// The folders in which the compiler looks for headers.
fn include_folders(report: &str) -> Vec<PathBuf> {
    let lines = report.lines().skip_while(|line| !line.contains("search starts here"));
    let lines = lines.take_while(|line| !line.starts_with("End of search"));
    lines.filter_map(|line| line.strip_prefix(' ')).map(PathBuf::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_gets_only_flags_that_it_has() {
        assert!(flags("gcc", "11.4.0", Variant::C).is_empty());
        assert_eq!(flags("gcc", "12.2.0", Variant::C), [FILL_VARIABLES]);
        assert_eq!(flags("gcc", "14.2.0", Variant::C), ["-fpermissive", FILL_VARIABLES]);
        assert_eq!(flags("gcc", "14.2.0", Variant::Cpp), ["-fno-lifetime-dse", FILL_VARIABLES]);
    }
}
