//! C and C++.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::precompiled::{self, Precompiled};
use super::tokens::tokens;
use super::toolchain::{Toolchain, ask, which};
use super::workshop::{Workshop, excerpt};
use super::{BuildError, Built, Route, Runtime, c_abi, paused};
use crate::error::MachineError;
use crate::submission::{Code, Language};
use crate::value::Signature;
use crate::verdict::{Failure, Verdict, wants};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-fPIC", "-pipe", "-pthread", "-w", "-fmax-errors=10", "-I.",
    // Results must agree between machines.
    "-ffp-contract=off", "-fsigned-char",
    // Only what solve reaches is linked, so a leftover main may call what is not there.
    "-ffunction-sections", "-fdata-sections", "-fno-semantic-interposition",
];

/// The version script and `-Bsymbolic` keep a helper named `step` from binding to the C library's.
/// `-g1` gives the linker's errors their line numbers.
const LINK: &[&str] = &[
    "-g1",
    "-shared",
    "-s",
    "-lm",
    "-Wl,-Bsymbolic,--gc-sections,-z,defs,--version-script=exports.map",
];
/// `__dso_handle` would come from the start-up files, which a bare link leaves out.
pub const BARE_LINK: &[&str] = &["--version-script=exports.map", "--defsym=__dso_handle=."];

const HELPERS: &str = "mutagrade-helpers/";

pub fn build(
    shop: &mut Workshop,
    code: &Code,
    signature: &Signature,
    route: Route,
    precompiled: &Precompiled,
) -> Result<Built, BuildError> {
    let (name, source) = (code.language.working_name(), code.source());
    shop.write(&name, source)?;
    shop.write("solve.h", &c_abi::header(signature))?;
    write_exports(shop)?;
    let helpers = write_helpers(shop, code, signature)?;
    let words = tokens(source, code.language);
    let headers =
        precompiled::plain_headers(&words).filter(|_| route != Route::Full && helpers.is_empty());
    let route = if headers.is_some() && shop.toolchain.has_shortcut() {
        Route::Shortcut
    } else {
        Route::Full
    };
    let dialect = if code.language == Language::C { "-std=gnu17" } else { "-std=gnu++20" };
    // Never -O2, at which g++ may delete an endless loop.
    let flags = [&[dialect, if route == Route::Full { "-O1" } else { "-O0" }], FLAGS].concat();
    let prelude = headers
        .filter(|_| route != Route::Full)
        .and_then(|headers| precompiled.for_headers(shop, code.language, &flags, &headers));
    // Without the header, a solve of any type at all would be built and then called.
    let forced = (!includes_header(&words)).then_some("solve.h");
    let pausing = prelude.as_ref().filter(|it| it.can_pause && paused::suits(&words));
    if let Some(prelude) = pausing {
        let files = Vec::from_iter(forced.into_iter().chain([&*name]));
        if let Some(bytes) = precompiled.paused.build(shop, prelude, &files)? {
            return Ok(Built { bytes, symbol: "solve", route });
        }
    }
    let compile = |forced: Option<&str>| {
        let standard = prelude.as_ref().map(|it| it.folder().join(precompiled::FILE));
        let first = standard.into_iter().chain(forced.map(PathBuf::from));
        let mut command = shop.command(&shop.toolchain.program);
        command.args(&flags).args(first.flat_map(|file| ["-include".into(), file])).arg(&name);
        match route {
            Route::Full => command.args(["-o", "solver.so"]).args(&helpers).args(LINK),
            _ => command.args(["-c", "-o", "solver.o"]),
        };
        shop.run(command)
    };
    let log = match compile(forced)? {
        Some(_) if forced.is_some() && declares_the_abi_itself(&words) => compile(None)?,
        log => log,
    };
    let log = match (log, route) {
        (None, Route::Full) => return Ok(Built::in_full(shop.read("solver.so")?)),
        (None, _) => {
            return Ok(Built { bytes: shop.link_bare(BARE_LINK)?, symbol: "solve", route });
        }
        (Some(log), Route::Shortcut) if may_be_the_shortcuts(&log) => {
            return Err(BuildError::NoShortcut);
        }
        (Some(log), _) => log,
    };
    let mut message = excerpt(&without_linker_noise(&log).replace(HELPERS, ""));
    let about_solve = ["'solve'", " solve(", "solve_args", "solve_result"];
    let mut errors = log.lines().filter(|line| line.contains("error: "));
    if errors.any(|line| about_solve.iter().any(|word| line.contains(word))) {
        message += &format!("\n{}", wants(&c_abi::declaration(signature)));
    }
    Err(BuildError::Code(Failure::new(Verdict::CompileError, message)))
}

/// The version script that every link names.
pub fn write_exports(shop: &Workshop) -> Result<(), MachineError> {
    shop.write("exports.map", include_str!("templates/exports.map"))
}

/// Whether an error may owe something to precompiled headers, or would show that there were any.
fn may_be_the_shortcuts(log: &str) -> bool {
    let signs =
        [precompiled::FILE, "<command-line>", "internal compiler error", "after instantiation"];
    !log.contains("error: ") || signs.iter().any(|sign| log.contains(sign))
}

/// Lays the helpers out as the submitter had them, and gives the arguments that make them count.
fn write_helpers(
    shop: &Workshop,
    code: &Code,
    signature: &Signature,
) -> Result<Vec<String>, BuildError> {
    // Each file may have a leftover main.
    let mut arguments = Vec::from_iter(code.helpers.first().map(|_| "-Wl,-z,muldefs".to_owned()));
    if !code.helpers.is_empty() && shop.write(&format!("{HELPERS}{}.keep", code.home), "").is_ok() {
        arguments.push(format!("-iquote{HELPERS}{}", code.home));
    }
    for helper in
        code.helpers.iter().filter(|helper| !Path::new(&code.home).starts_with(&helper.path))
    {
        let path = format!("{HELPERS}{}", helper.path);
        let is_header = Path::new(&path).ends_with("solve.h");
        shop.write(&path, &if is_header { c_abi::header(signature) } else { helper.text.clone() })?;
        let folder = format!("-iquote{}", path.rsplit_once('/').map_or("", |(folder, _)| folder));
        let dialect = if code.language == Language::C { "-xc" } else { "-xc++" };
        arguments.extend(if helper.linked { vec![dialect.to_owned(), path] } else { vec![folder] });
    }
    Ok(arguments)
}

fn includes_header(words: &[&str]) -> bool {
    words.windows(3).any(|w| {
        matches!(w, ["include", "<", "solve"]) || (w[1] == "include" && w[2].ends_with("solve.h\""))
    })
}

/// Whether it has a `solve` of two pointers, with structs of its own.
fn declares_the_abi_itself(words: &[&str]) -> bool {
    let two_pointers = |at: usize| {
        let list = words[at..].split(|&word| word == ")").next().unwrap_or_default();
        let pointer = |parameter: &[&str]| parameter.contains(&"*") || parameter.contains(&"&");
        list.split(|&word| word == ",").map(pointer).eq([true, true])
    };
    (1..words.len()).filter(|&at| words[at - 1..=at] == ["solve", "("]).take(8).any(two_pointers)
}

/// The linker names a temporary object file, which differs from run to run.
fn without_linker_noise(log: &str) -> String {
    let noise = |line: &&str| line.contains(".o: in function") || line.contains("ld returned 1");
    log.lines().filter(|line| !noise(line)).collect::<Vec<_>>().join("\n")
}

pub fn runtime(readable: Vec<PathBuf>, language: Language) -> Runtime {
    let cpp = readable
        .iter()
        .map(|folder| folder.join("libstdc++.so"))
        .find(|path| language == Language::Cpp && path.exists());
    Runtime {
        preload: [PathBuf::from("libm.so.6")].into_iter().chain(cpp).collect(),
        readable,
        interpreter: None,
    }
}

pub fn probe(found: &Path, language: Language) -> Result<Toolchain, String> {
    let dialect = if language == Language::C { "c" } else { "c++" };
    let mut command = Command::new(found);
    // Variables such as CPATH would add folders that the confined compiler never uses.
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let report = ask(command.args(["-v", "-E", "-x", dialect, "/dev/null"]))?;
    let field = |name: &str| report.lines().find_map(|line| line.strip_prefix(name));
    let folders = |name| field(name).into_iter().flat_map(std::env::split_paths);

    // Behind ccache or a script, the driver says where it really is.
    let program = field("COLLECT_GCC=").and_then(|path| which(Path::new(path)));
    let program = program.unwrap_or(found.to_owned());
    let version = ["gcc", "clang"].iter().find_map(|family| {
        let (_, after) = report.split_once(&format!("{family} version "))?;
        Some(format!("{family} {}", after.split_whitespace().next()?))
    });
    let version = version.ok_or(format!("{} is neither gcc nor clang", found.display()))?;
    let binutils = ["as", "ld", "ld.bfd"].iter().filter_map(|name| {
        let beside =
            [program.clone(), program.canonicalize().ok()?].map(|p| p.with_file_name(name));
        // As the driver does, look among its own first. Those may be links to anywhere.
        let own = folders("COMPILER_PATH=").map(|folder| folder.join(name));
        own.chain([name.into()]).chain(beside).find_map(|path| which(&path))
    });
    let programs: Vec<PathBuf> = [program.clone()].into_iter().chain(binutils).collect();
    let mut homes: Vec<&Path> = programs.iter().filter_map(|path| path.parent()).collect();
    homes.dedup();

    let headers = report.lines().skip_while(|line| !line.contains("search starts here"));
    let headers = headers.take_while(|line| !line.starts_with("End of search"));
    let headers = headers.filter_map(|line| line.strip_prefix(' ')).map(PathBuf::from);
    let beside_clang = field("InstalledDir: ").map(|bin| Path::new(bin).join("../lib"));
    let libraries: Vec<PathBuf> = folders("LIBRARY_PATH=").chain(beside_clang).collect();
    let readable = headers.chain(folders("COMPILER_PATH=")).chain(libraries.clone());
    Ok(Toolchain {
        parts: programs.clone(),
        identity: String::new(),
        search_path: std::env::join_paths(homes).map_err(|cause| cause.to_string())?,
        readable: readable.chain(programs.clone()).collect(),
        runtime: runtime(libraries, language),
        ld: programs.iter().find(|path| path.ends_with("ld")).cloned(),
        linker: program.clone(),
        program,
        version,
    })
}
